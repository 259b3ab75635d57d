/* The cycle counter, in 64 bits. */
#ifndef YOKE_KEYSTONE_CSL_TSC_H
#define YOKE_KEYSTONE_CSL_TSC_H

#include <ti/csl/csl.h>

YOKE_KEYSTONE_EXTERN void CSL_tscEnable(void);
YOKE_KEYSTONE_EXTERN CSL_Uint64 CSL_tscRead(void);

#endif
