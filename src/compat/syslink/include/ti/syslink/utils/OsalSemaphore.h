/* Semaphores among the threads of a process. */
#ifndef YOKE_TI_SYSLINK_UTILS_OSALSEMAPHORE_H
#define YOKE_TI_SYSLINK_UTILS_OSALSEMAPHORE_H

#include <ti/yoke_side.h>

YOKE_TI_BEGIN

#define OSALSEMAPHORE_SUCCESS 0
#define OSALSEMAPHORE_E_INVALIDARG (-2)
#define OSALSEMAPHORE_WAIT_FOREVER (~0u)
#define OSALSEMAPHORE_WAIT_NONE 0u

typedef enum OsalSemaphore_Type {
    OsalSemaphore_Type_Binary,
    OsalSemaphore_Type_Counting
} OsalSemaphore_Type;

typedef struct OsalSemaphore_Object *OsalSemaphore_Handle;

OsalSemaphore_Handle OsalSemaphore_create(UInt32 type);
Int OsalSemaphore_delete(OsalSemaphore_Handle *handle);

/* Like SysLink's, it waits without limit whatever the timeout. */
Int OsalSemaphore_pend(OsalSemaphore_Handle handle, UInt32 timeout);
Int OsalSemaphore_post(OsalSemaphore_Handle handle);

YOKE_TI_END

#endif
