/* The kicker, which is one for the whole chip and starts out locked. */
#ifndef YOKE_KEYSTONE_CSL_BOOTCFGAUX_H
#define YOKE_KEYSTONE_CSL_BOOTCFGAUX_H

#include <ti/csl/csl.h>

YOKE_KEYSTONE_EXTERN void CSL_BootCfgUnlockKicker(void);
YOKE_KEYSTONE_EXTERN void CSL_BootCfgLockKicker(void);

#endif
