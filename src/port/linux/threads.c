/* The threads that the library starts for itself. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "port/linux/threads.h"

/* A thread that is still starting may hold a lock of a sanitizer's, which the child of a fork would wait for
 * for ever. So a fork first waits for those threads. */
static unsigned starting_threads;

struct beginning {
    void *(*body)(void *);
    void *argument;
};

static void *begin_thread(void *context)
{
    struct beginning beginning = *(struct beginning *)context;
    free(context);
    __atomic_fetch_sub(&starting_threads, 1, __ATOMIC_RELEASE);
    return beginning.body(beginning.argument);
}

static void await_threads(void)
{
    while (__atomic_load_n(&starting_threads, __ATOMIC_ACQUIRE))
        usleep(20);
}

static void forget_threads(void)
{
    starting_threads = 0;
}

__attribute__((constructor)) static void guard_forks(void)
{
    pthread_atfork(await_threads, NULL, forget_threads);
}

static int create_thread(pthread_t *thread, struct beginning beginning)
{
    struct beginning *context = malloc(sizeof *context);
    if (!context)
        return ENOMEM;
    *context = beginning;
    __atomic_fetch_add(&starting_threads, 1, __ATOMIC_RELAXED);
    int error = pthread_create(thread, NULL, begin_thread, context);
    if (error) {
        __atomic_fetch_sub(&starting_threads, 1, __ATOMIC_RELAXED);
        free(context);
    }
    return error;
}

int yoke_port_start_thread_with(pthread_t *thread, const char *name, void *(*body)(void *), void *argument)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
    sigset_t blocked;
    sigset_t before;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    errno = create_thread(thread, (struct beginning){body, argument});
    int result = errno ? yoke_port_refused("start a thread") : 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (result == 0)
        pthread_setname_np(*thread, name);
    return result;
}
