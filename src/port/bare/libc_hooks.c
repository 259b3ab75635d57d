/* What picolibc asks of a platform beyond streams and exit: a lock and the time. */
#include <sys/lock.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>

#include "port/bare/console.h"
#include "port/port.h"

/* Every lock of the C library is the port's lock, so an interrupt may call malloc(). */
struct __lock {
    uint32_t depth;
    yoke_port_key key;
} __lock___libc_recursive_mutex;

void __retarget_lock_acquire_recursive(_LOCK_T lock)
{
    yoke_port_key key = yoke_port_lock();
    if (lock->depth++ == 0)
        lock->key = key;
}

void __retarget_lock_release_recursive(_LOCK_T lock)
{
    if (--lock->depth == 0)
        yoke_port_unlock(lock->key);
}

void __retarget_lock_init(_LOCK_T *lock)
{
    *lock = &__lock___libc_recursive_mutex;
}

void __retarget_lock_close(_LOCK_T lock)
{
    (void)lock;
}

void __retarget_lock_acquire(_LOCK_T lock) __attribute__((alias("__retarget_lock_acquire_recursive")));
void __retarget_lock_release(_LOCK_T lock) __attribute__((alias("__retarget_lock_release_recursive")));

/* The time functions are weak because firmware often brings its own. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
__attribute__((weak)) int gettimeofday(struct timeval *restrict now, void *restrict zone)
{
    (void)zone;
    uint64_t microseconds = yoke_console_boot_time() + yoke_port_now() / 1000;
    now->tv_sec = (time_t)(microseconds / 1000000);
    now->tv_usec = (suseconds_t)(microseconds % 1000000);
    return 0;
}

/* For clock(). The program has the processor to itself, so all time since the start is its own. */
__attribute__((weak)) clock_t times(struct tms *used)
{
    clock_t ticks = (clock_t)(yoke_port_now() / (1000000000 / CLOCKS_PER_SEC));
    *used = (struct tms){.tms_utime = ticks};
    return ticks;
}
