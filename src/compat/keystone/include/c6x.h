/* The C66x core's control registers, and the intrinsics that go with them. */
#ifndef YOKE_KEYSTONE_C6X_H
#define YOKE_KEYSTONE_C6X_H

#include <yoke_keystone.h>

/* These lie in a register window, so each access costs microseconds. */
YOKE_KEYSTONE_EXTERN volatile unsigned int CSR, IER, IFR, ISR, ICR, ISTP;

YOKE_KEYSTONE_EXTERN volatile unsigned int DNUM;

/* The cycle counter counts nanoseconds once TSCL has been written. Reading TSCL latches TSCH. These do not
 * trap. */
YOKE_KEYSTONE_EXTERN volatile unsigned int *yoke_keystone_tscl(void);
YOKE_KEYSTONE_EXTERN volatile unsigned int TSCH;
#define TSCL (*yoke_keystone_tscl())

/* The first two return CSR as it was, for the third. */
YOKE_KEYSTONE_EXTERN unsigned int _disable_interrupts(void);
YOKE_KEYSTONE_EXTERN unsigned int _enable_interrupts(void);
YOKE_KEYSTONE_EXTERN void _restore_interrupts(unsigned int csr);

#define _mfence() __sync_synchronize()
#define _itoll(high, low) yoke_keystone_join(high, low)

/* TSCL has to be read first, and gcc evaluates a call's arguments from the right. */
static __inline__ __INT64_TYPE__ yoke_keystone_join(unsigned int high, unsigned int low)
{
    return (__INT64_TYPE__)((__UINT64_TYPE__)high << 32 | low);
}

#endif
