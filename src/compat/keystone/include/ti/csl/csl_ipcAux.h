/* Interrupts between cores. `core` is the receiver, and `source` is 0 to 27. The calls that generate
 * something need the kicker unlocked. */
#ifndef YOKE_KEYSTONE_CSL_IPCAUX_H
#define YOKE_KEYSTONE_CSL_IPCAUX_H

#include <ti/csl/csl.h>

YOKE_KEYSTONE_EXTERN void CSL_IPC_genGEMInterrupt(Uint32 core, Uint32 source);
YOKE_KEYSTONE_EXTERN Uint32 CSL_IPC_isGEMInterruptSourceSet(Uint32 core, Uint32 source);
/* 1 while the source is still pending. */
YOKE_KEYSTONE_EXTERN Uint32 CSL_IPC_isGEMInterruptAckSet(Uint32 core, Uint32 source);
YOKE_KEYSTONE_EXTERN void CSL_IPC_clearGEMInterruptSource(Uint32 core, Uint32 source);

YOKE_KEYSTONE_EXTERN void CSL_IPC_genHostInterrupt(Uint32 source);
YOKE_KEYSTONE_EXTERN Uint32 CSL_IPC_isHostInterruptSourceSet(Uint32 source);
YOKE_KEYSTONE_EXTERN Uint32 CSL_IPC_isHostInterruptAckSet(Uint32 source);
YOKE_KEYSTONE_EXTERN void CSL_IPC_clearHostInterruptSource(Uint32 source);

YOKE_KEYSTONE_EXTERN void CSL_IPC_genNMIEvent(Uint32 core);

#endif
