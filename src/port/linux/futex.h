/* The two futex calls that every Linux sleeper ends in, and deadlines as the kernel takes them. */
#ifndef YOKE_PORT_LINUX_FUTEX_H
#define YOKE_PORT_LINUX_FUTEX_H

#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include <yoke/types.h>

#define YOKE_SECOND UINT64_C(1000000000)
#define YOKE_FUTEX_ANY_CHANNEL UINT32_MAX
#define YOKE_FUTEX_EVERYONE INT32_MAX

/* 32-bit machines have a system call for each width of time_t. */
#ifdef SYS_futex_time64
#define YOKE_SYS_TIMED_FUTEX (sizeof(time_t) > sizeof(long) ? SYS_futex_time64 : SYS_futex)
#else
#define YOKE_SYS_TIMED_FUTEX SYS_futex
#endif

enum yoke_futex_scope {
    YOKE_FUTEX_SHARED = 0, /* between processes */
    YOKE_FUTEX_PRIVATE = FUTEX_PRIVATE_FLAG
};

/* A deadline that the narrowest time_t cannot hold counts as none. */
static inline bool yoke_is_bounded(yoke_time deadline)
{
    return deadline / YOKE_SECOND < INT32_MAX;
}

static inline struct timespec yoke_timespec(yoke_time time)
{
    return (struct timespec){.tv_sec = (time_t)(time / YOKE_SECOND), .tv_nsec = (long)(time % YOKE_SECOND)};
}

/* Sleeps if the word holds `seen`. It may return early, so the caller looks again. */
static inline void yoke_futex_wait(const volatile uint32_t *word, enum yoke_futex_scope scope, uint32_t seen,
                                   uint32_t channels, yoke_time deadline)
{
    struct timespec until = yoke_timespec(deadline);
    syscall(YOKE_SYS_TIMED_FUTEX, word, FUTEX_WAIT_BITSET | scope, seen,
            yoke_is_bounded(deadline) ? &until : NULL, NULL, channels);
}

/* Wakes up to `count` of the sleepers that have one of these channels. */
static inline void yoke_futex_wake(const volatile uint32_t *word, enum yoke_futex_scope scope, int count,
                                   uint32_t channels)
{
    syscall(SYS_futex, word, FUTEX_WAKE_BITSET | scope, count, NULL, NULL, channels);
}

#endif
