/* OsalSemaphore and the system gate. */
#include "compat/ti/ti.h"

#include <pthread.h>
#include <stdlib.h>
#include <ti/syslink/utils/Gate.h>
#include <ti/syslink/utils/OsalSemaphore.h>

struct OsalSemaphore_Object {
    pthread_mutex_t mutex;
    pthread_cond_t posted;
    uint64_t count;
    bool binary;
};

OsalSemaphore_Handle OsalSemaphore_create(UInt32 type)
{
    OsalSemaphore_Handle semaphore = type <= OsalSemaphore_Type_Counting ? malloc(sizeof *semaphore) : NULL;
    if (semaphore)
        *semaphore = (struct OsalSemaphore_Object){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 0,
                                                   type == OsalSemaphore_Type_Binary};
    return semaphore;
}

Int OsalSemaphore_delete(OsalSemaphore_Handle *handle)
{
    if (!handle || !*handle)
        return OSALSEMAPHORE_E_INVALIDARG;
    free(*handle);
    *handle = NULL;
    return OSALSEMAPHORE_SUCCESS;
}

Int OsalSemaphore_pend(OsalSemaphore_Handle handle, UInt32 timeout)
{
    (void)timeout;
    if (!handle)
        return OSALSEMAPHORE_E_INVALIDARG;
    pthread_mutex_lock(&handle->mutex);
    while (!handle->count)
        pthread_cond_wait(&handle->posted, &handle->mutex);
    handle->count--;
    pthread_mutex_unlock(&handle->mutex);
    return OSALSEMAPHORE_SUCCESS;
}

Int OsalSemaphore_post(OsalSemaphore_Handle handle)
{
    if (!handle)
        return OSALSEMAPHORE_E_INVALIDARG;
    pthread_mutex_lock(&handle->mutex);
    handle->count = handle->binary ? 1 : handle->count + 1;
    pthread_cond_signal(&handle->posted);
    pthread_mutex_unlock(&handle->mutex);
    return OSALSEMAPHORE_SUCCESS;
}

static pthread_mutex_t system_gate = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

IArg Gate_enterSystem(Void)
{
    pthread_mutex_lock(&system_gate);
    return NULL;
}

Void Gate_leaveSystem(IArg key)
{
    (void)key;
    pthread_mutex_unlock(&system_gate);
}
