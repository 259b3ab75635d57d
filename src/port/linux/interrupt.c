/* Interrupts for tasks: a signal to their thread, from a timer or from the thread that hears the doorbell.
 *
 * All tasks share that thread, and so the locks and caches of malloc() and stdio. The signal therefore
 * suspends a task only in the program's own code, outside Yoke's locks. Anywhere else it tries again soon. */
#include <errno.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#include <yoke/error.h>

#include "port/linux/futex.h"
#include "port/linux/threads.h"
#include "port/tasks.h"

#define INTERRUPT SIGURG /* debuggers pass it on in silence */

/* A task that stays in the C library is probably blocked there, and not worth a processor's time. */
#define QUICK_RETRIES 2000u
#define QUICK_RETRY 20000u
#define SLOW_RETRY 1000000u

#if defined(__x86_64__)
#define PROGRAM_COUNTER(machine) (machine).gregs[REG_RIP]
#elif defined(__i386__)
#define PROGRAM_COUNTER(machine) (machine).gregs[REG_EIP]
#elif defined(__aarch64__)
#define PROGRAM_COUNTER(machine) (machine).pc
#elif defined(__arm__)
#define PROGRAM_COUNTER(machine) (machine).arm_pc
#elif defined(__riscv)
#define PROGRAM_COUNTER(machine) (machine).__gregs[REG_PC]
#else
#define PROGRAM_COUNTER(machine) 0 /* never safe: tasks are interrupted only in the scheduler's calls */
#endif

extern const char __executable_start[], __etext[]; /* the linker's */

static yoke_port_interrupt *interrupt;
static pthread_t task_thread;
static timer_t alarm_timer;
static uint32_t retries;

static sem_t errands; /* for the doorbell's thread */
static uint32_t awaited_ticket;
static bool awaiting;

void yoke_port_set_alarm(yoke_time deadline)
{
    if (!yoke_is_bounded(deadline))
        return;
    struct itimerspec when = {.it_value = yoke_timespec(deadline)};
    timer_settime(alarm_timer, TIMER_ABSTIME, &when, NULL);
}

static void allow_interrupts(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, INTERRUPT);
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
}

static void on_signal(int number, siginfo_t *details, void *interrupted)
{
    (void)number;
    (void)details;
    int error = errno;
    uintptr_t place = (uintptr_t)PROGRAM_COUNTER(((ucontext_t *)interrupted)->uc_mcontext);
    if (interrupt(false)) {
        retries = 0;
    } else if (place >= (uintptr_t)__executable_start && place < (uintptr_t)__etext &&
               !yoke_port_is_locked()) {
        /* Not before now: a second signal would have taken this handler for the program's own code. */
        allow_interrupts();
        retries = 0;
        interrupt(true);
    } else {
        yoke_port_set_alarm(yoke_port_now() + (++retries < QUICK_RETRIES ? QUICK_RETRY : SLOW_RETRY));
    }
    errno = error;
}

/* Sleeps on the doorbell only when asked to, since the tasks' thread does so itself while it is idle. */
void yoke_port_ring_handler(yoke_time deadline)
{
    while (yoke_port_failure() != YOKE_ERROR_NOT_ATTACHED) {
        sem_wait(&errands);
        while (sem_trywait(&errands) == 0)
            continue;
        uint32_t ticket = __atomic_load_n(&awaited_ticket, __ATOMIC_SEQ_CST);
        while (yoke_port_ticket() == ticket && yoke_port_failure() != YOKE_ERROR_NOT_ATTACHED)
            yoke_port_sleep(ticket, UINT32_MAX, deadline);
        __atomic_store_n(&awaiting, false, __ATOMIC_SEQ_CST);
        pthread_kill(task_thread, INTERRUPT);
    }
    __atomic_store_n(&awaiting, false, __ATOMIC_SEQ_CST);
}

static void nudge(void)
{
    sem_post(&errands);
}

void yoke_port_interrupt_on_ring(uint32_t ticket)
{
    __atomic_store_n(&awaited_ticket, ticket, __ATOMIC_RELEASE);
    if (__atomic_exchange_n(&awaiting, true, __ATOMIC_SEQ_CST))
        return;
    if (yoke_port_serve(yoke_port_ring_handler) < 0)
        exit(EXIT_FAILURE); /* it has said why */
}

struct yoke_port_context *yoke_port_start_tasks(yoke_port_interrupt *routine)
{
    if (!getauxval(AT_BASE)) {
        fputs("yoke: tasks cannot be pre-empted safely in a static program; link without -static\n", stderr);
        _exit(EXIT_FAILURE); /* the C library's own constructors have yet to run */
    }
    interrupt = routine;
    task_thread = pthread_self();
    sem_init(&errands, 0, 0);
    yoke_port_nudge_handler = nudge;

    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART};
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = INTERRUPT};
    event._sigev_un._tid = gettid();
    if (sigaction(INTERRUPT, &action, NULL) != 0 ||
        timer_create(CLOCK_MONOTONIC, &event, &alarm_timer) != 0) {
        fprintf(stderr, "yoke: cannot make the timer for tasks: %s\n", strerror(errno));
        exit(EXIT_FAILURE);
    }
    allow_interrupts();
    return yoke_port_first_context();
}
