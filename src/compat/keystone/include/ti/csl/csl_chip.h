/* The control registers of c6x.h, without a trap. */
#ifndef YOKE_KEYSTONE_CSL_CHIP_H
#define YOKE_KEYSTONE_CSL_CHIP_H

#include <ti/csl/csl.h>

typedef enum {
    CSL_CHIP_CSR = 1,
    CSL_CHIP_IFR,
    CSL_CHIP_ISR,
    CSL_CHIP_ICR,
    CSL_CHIP_IER,
    CSL_CHIP_ISTP,
    CSL_CHIP_TSCL,
    CSL_CHIP_TSCH,
    CSL_CHIP_DNUM
} CSL_ChipReg;

YOKE_KEYSTONE_EXTERN Uint32 CSL_chipReadReg(CSL_ChipReg which);
/* Returns the old value. */
YOKE_KEYSTONE_EXTERN Uint32 CSL_chipWriteReg(CSL_ChipReg which, Uint32 value);

#define CSL_chipReadDNUM() CSL_chipReadReg(CSL_CHIP_DNUM)

#endif
