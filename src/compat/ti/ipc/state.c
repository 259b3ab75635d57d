#include "compat/ti/state.h"

#include "base/local.h"

#define REST_MICROSECONDS 100

struct yoke_ti_state yoke_ti;

static unsigned setups;
static struct yoke_ti_reset *resets;

#if YOKE_TI_BIOS
uintptr_t yoke_ti_lock(void)
{
    return yoke_lock_enter(&yoke_local.lock, YOKE_LOCK_MEMBER);
}

void yoke_ti_unlock(uintptr_t key)
{
    yoke_lock_leave(&yoke_local.lock, YOKE_LOCK_MEMBER, key);
}

/* A BIOS program sets up once and for good, and yoke_attach() may be repeated. */
#define begin_setup() ((void)0)
#define end_setup() ((void)0)
#else
#include <pthread.h>

static yoke_lock lock;
static pthread_mutex_t setup_mutex = PTHREAD_MUTEX_INITIALIZER;

uintptr_t yoke_ti_lock(void)
{
    return yoke_lock_enter(&lock, YOKE_LOCK_MEMBER);
}

void yoke_ti_unlock(uintptr_t key)
{
    yoke_lock_leave(&lock, YOKE_LOCK_MEMBER, key);
}

#define begin_setup() pthread_mutex_lock(&setup_mutex)
#define end_setup() pthread_mutex_unlock(&setup_mutex)
#endif

Int yoke_ti_status(int result)
{
    switch (result) {
    case YOKE_ERROR_TIMEOUT:
        return TI_E_TIMEOUT;
    case YOKE_ERROR_ARGUMENT:
    case YOKE_ERROR_TOO_BIG:
    case YOKE_ERROR_FOREIGN:
    case YOKE_ERROR_UNREACHABLE:
        return TI_E_INVALIDARG;
    case YOKE_ERROR_NOT_ATTACHED:
    case YOKE_ERROR_STATE:
        return TI_E_INVALIDSTATE;
    case YOKE_ERROR_NOT_FOUND:
    case YOKE_ERROR_BAD_HANDLE:
        return TI_E_NOTFOUND;
    case YOKE_ERROR_EXISTS:
        return TI_E_ALREADYEXISTS;
    case YOKE_ERROR_NO_MEMORY:
    case YOKE_ERROR_LIMIT:
        return TI_E_MEMORY;
    case YOKE_ERROR_SUPERVISOR:
    case YOKE_ERROR_SYSTEM:
        return TI_E_OSFAILURE;
    default:
        return result < 0 ? TI_E_FAIL : TI_S_SUCCESS;
    }
}

void yoke_ti_on_reset(struct yoke_ti_reset *reset)
{
    uintptr_t key = yoke_ti_lock();
    if (!reset->listed) {
        reset->listed = true;
        reset->next = resets;
        resets = reset;
    }
    yoke_ti_unlock(key);
}

static void forget(void)
{
    for (struct yoke_ti_reset *reset = resets; reset; reset = reset->next)
        reset->run();
    yoke_ti = (struct yoke_ti_state){0};
    setups = 0;
}

static Int set_up(void)
{
    if (setups && yoke_core_self() < 0)
        forget(); /* this is the child of a fork */
    if (setups) {
        setups++;
        return TI_S_ALREADYSETUP;
    }
    int result = yoke_attach();
    if (result < 0)
        return yoke_ti_status(result);
    yoke_region_info region;
    for (int id = 0; yoke_region_describe(id, &region) == YOKE_OK; id++)
        yoke_ti.has_cached_region |= region.cached;
    yoke_ti.self = (UInt16)yoke_core_self();
    yoke_ti.processors = (UInt16)yoke_core_count();
    setups = 1;
    return TI_S_SUCCESS;
}

Int yoke_ti_setup(void)
{
    begin_setup();
    Int status = set_up();
    end_setup();
    return status;
}

static Int tear_down(void)
{
    if (!setups)
        return TI_E_INVALIDSTATE;
    if (setups > 1) {
        setups--;
        return TI_S_BUSY;
    }
    if (yoke_detach() == YOKE_ERROR_STATE)
        return TI_E_INVALIDSTATE;
    forget();
    return TI_S_SUCCESS;
}

Int yoke_ti_destroy(void)
{
    begin_setup();
    Int status = tear_down();
    end_setup();
    return status;
}

bool yoke_ti_ready(void)
{
    return (yoke_ti.processors && yoke_core_self() >= 0) || (YOKE_TI_BIOS && yoke_ti_setup() >= 0);
}

void yoke_ti_rest(void)
{
    yoke_sleep_until(yoke_after_us(REST_MICROSECONDS));
}
