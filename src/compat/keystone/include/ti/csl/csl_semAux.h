/* The 32 hardware semaphores. The owner is a core. None of these waits. */
#ifndef YOKE_KEYSTONE_CSL_SEMAUX_H
#define YOKE_KEYSTONE_CSL_SEMAUX_H

#include <ti/csl/csl.h>

/* 1 if it was taken. */
YOKE_KEYSTONE_EXTERN Uint8 CSL_semAcquireDirect(Uint8 number);
/* Queues a request. The grant sets this core's flag and raises CSL_GEM_SEMINTN. */
YOKE_KEYSTONE_EXTERN void CSL_semAcquireIndirect(Uint8 number);
/* 1 if it was taken, else 0 and a request is queued. */
YOKE_KEYSTONE_EXTERN Uint8 CSL_semAcquireCombined(Uint8 number);
YOKE_KEYSTONE_EXTERN void CSL_semReleaseSemaphore(Uint8 number);
YOKE_KEYSTONE_EXTERN Bool CSL_semIsFree(Uint8 number);
YOKE_KEYSTONE_EXTERN Uint8 CSL_semGetResourceOwner(Uint8 number);

YOKE_KEYSTONE_EXTERN Uint32 CSL_semGetFlags(Uint8 core);
YOKE_KEYSTONE_EXTERN void CSL_semClearFlags(Uint8 core, Uint32 flags);
/* A core gets no further grant interrupt until this has been called with its number. */
YOKE_KEYSTONE_EXTERN void CSL_semSetEoi(Uint8 core);

/* 0 none, 1 already free, 2 freed by another than the owner, 3 already owned, 4 already requested. */
YOKE_KEYSTONE_EXTERN Uint8 CSL_semGetErrorCode(void);
YOKE_KEYSTONE_EXTERN Uint8 CSL_semGetErrorSemaphoreNumber(void);
YOKE_KEYSTONE_EXTERN Uint8 CSL_semGetErrorFaultID(void);
YOKE_KEYSTONE_EXTERN void CSL_semClearError(void);

#endif
