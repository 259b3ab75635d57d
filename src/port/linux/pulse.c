/* Signs of life for the watchdog. Threads leave them in private memory, which no detach can unmap, and the
 * thread that watches the supervisor passes them on. A stopped process therefore shows none. */
#include "port/linux/threads.h"

bool yoke_port_progressed;
static uint32_t sleepers; /* the program's own threads */
static bool handler_sleeps;

void yoke_port_note_sleep(bool asleep)
{
    if (yoke_port_on_handler_thread())
        __atomic_store_n(&handler_sleeps, asleep, __ATOMIC_RELAXED);
    else if (asleep)
        __atomic_fetch_add(&sleepers, 1, __ATOMIC_RELAXED);
    else
        __atomic_fetch_sub(&sleepers, 1, __ATOMIC_RELAXED);
    if (!asleep && !yoke_port_on_handler_thread())
        __atomic_store_n(&yoke_port_progressed, true, __ATOMIC_RELAXED);
}

void yoke_port_forget_sleepers(void)
{
    sleepers = 0;
}

bool yoke_port_take_pulse(bool has_callbacks)
{
    static bool handler_was_awake;
    bool handler_is_awake = has_callbacks && !__atomic_load_n(&handler_sleeps, __ATOMIC_RELAXED);
    bool in_callback = handler_is_awake && handler_was_awake;
    handler_was_awake = handler_is_awake;
    bool progressed = __atomic_exchange_n(&yoke_port_progressed, false, __ATOMIC_RELAXED);
    return progressed || (!in_callback && __atomic_load_n(&sleepers, __ATOMIC_RELAXED));
}
