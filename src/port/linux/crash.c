/* Lets the supervisor see where a core crashes. It takes only signals that would kill the process anyway, and
 * the process still dies of them, in the state in which they found it. */
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "port/linux/protocol.h"
#include "port/linux/threads.h"

enum {
    PATIENCE_SECONDS = 5,
    STACK_BYTES = 256 * 1024
};

static pid_t supervisor;

static void yoke_show_crash(int number)
{
    sigset_t seen;
    sigemptyset(&seen);
    sigaddset(&seen, YOKE_SIGNAL_CRASH_SEEN);
    if (getppid() == supervisor &&
        sigqueue(supervisor, YOKE_SIGNAL_CRASH, (union sigval){.sival_int = gettid()}) == 0)
        sigtimedwait(&seen, NULL, &(struct timespec){.tv_sec = PATIENCE_SECONDS});
    sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    (void)raise(number); /* blocked until this handler has returned */
}

void yoke_port_catch_crashes(void)
{
    const char *parent = getenv(YOKE_SUPERVISOR_VARIABLE);
    if (!parent || strtol(parent, NULL, 10) != getppid())
        return;
    supervisor = getppid();

    static char spare_stack[STACK_BYTES]; /* for when the main thread's has overflowed */
    stack_t stack;
    if (sigaltstack(NULL, &stack) == 0 && stack.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);

    static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGSYS};
    struct sigaction ours = {.sa_handler = yoke_show_crash, .sa_flags = SA_ONSTACK};
    sigfillset(&ours.sa_mask);
    for (size_t index = 0; index < sizeof crashes / sizeof *crashes; index++) {
        struct sigaction before;
        if (sigaction(crashes[index], NULL, &before) == 0 && before.sa_handler == SIG_DFL)
            sigaction(crashes[index], &ours, NULL);
    }
}
