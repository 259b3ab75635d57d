/* Opening, the loop, and closing. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "host/supervisor/internal.h"

enum {
    LAST_OUTPUT_SECONDS = 1
};

bool watch_add(struct supervisor *supervisor, struct watch *watch, int descriptor, void (*ready)(void *),
               void *owner)
{
    struct epoll_event event = {.events = EPOLLIN, .data.ptr = watch};
    if (epoll_ctl(supervisor->epoll, EPOLL_CTL_ADD, descriptor, &event) != 0)
        return false;
    *watch = (struct watch){ready, owner, descriptor};
    return true;
}

void watch_pause(struct supervisor *supervisor, struct watch *watch, bool paused)
{
    /* A hang-up cannot be masked, only limited to one report. */
    struct epoll_event event = {.events = paused ? EPOLLONESHOT : EPOLLIN, .data.ptr = watch};
    if (watch->ready)
        epoll_ctl(supervisor->epoll, EPOLL_CTL_MOD, watch->descriptor, &event);
}

void watch_remove(struct supervisor *supervisor, struct watch *watch)
{
    if (watch->ready)
        epoll_ctl(supervisor->epoll, EPOLL_CTL_DEL, watch->descriptor, NULL);
    watch->ready = NULL;
}

void watch_close(struct supervisor *supervisor, struct watch *watch)
{
    if (!watch->ready)
        return;
    watch_remove(supervisor, watch);
    close(watch->descriptor);
}

static bool is_core(const void *context, pid_t process)
{
    const struct supervisor *supervisor = context;
    for (int id = 0; id < supervisor->system->core_count; id++)
        if (supervisor->cores[id].boot.child.process == process)
            return true;
    return false;
}

static void take_signal(void *owner)
{
    struct supervisor *supervisor = owner;
    struct signalfd_siginfo signal;
    if (read(supervisor->signal_watch.descriptor, &signal, sizeof signal) != sizeof signal)
        return;
    if (signal.ssi_signo == SIGCHLD)
        orphans_reap(&supervisor->orphans, is_core, supervisor);
    else if ((int)signal.ssi_signo == YOKE_SIGNAL_CRASH)
        failure_see_crash(supervisor, (pid_t)signal.ssi_pid, signal.ssi_int);
    else
        ending_interrupt(supervisor, (int)signal.ssi_signo,
                         signal.ssi_signo == SIGINT && signal.ssi_code == SI_KERNEL);
}

static bool own_process(struct supervisor *supervisor)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, YOKE_SIGNAL_CRASH);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    struct sigaction hang_up;
    bool under_nohup = sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler == SIG_IGN;
    if (!under_nohup)
        sigaddset(&signals, SIGHUP);
    signal(SIGCHLD, SIG_DFL);
    signal(YOKE_SIGNAL_CRASH, SIG_IGN); /* for one that is still pending when we unblock it at the end */
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    orphans_adopt(&supervisor->orphans);
    int descriptor = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
    return watch_add(supervisor, &supervisor->signal_watch, descriptor, take_signal, supervisor);
}

static void hear_printer(void *owner)
{
    struct supervisor *supervisor = owner;
    if (printer_acknowledge(supervisor->printer) == EPIPE)
        ending_interrupt(supervisor, SIGPIPE, false);
}

static bool name_system(struct supervisor *supervisor)
{
    const char *path = supervisor->system->path;
    if (path) {
        supervisor->system_name = strdup(path);
        supervisor->folder = strndup(path, (size_t)(strrchr(path, '/') + 1 - path));
        return supervisor->system_name && supervisor->folder;
    }
    char name[64];
    snprintf(name, sizeof name, "@%d-%08x", getpid(), arc4random());
    supervisor->system_name = strdup(name);
    return supervisor->system_name;
}

static bool open_parts(struct supervisor *supervisor)
{
    supervisor->log = log_open(supervisor->system, output_line, supervisor);
    if (!supervisor->log || (supervisor->options.owns_process && !own_process(supervisor)))
        return false;
    if (supervisor->options.mode == SUPERVISOR_FOREGROUND) {
        supervisor->printer = printer_open();
        if (!supervisor->printer ||
            !watch_add(supervisor, &supervisor->printer_watch, printer_descriptor(supervisor->printer),
                       hear_printer, supervisor))
            return false;
    }
    for (int id = 0; id < supervisor->system->core_count; id++)
        if (!core_open(supervisor, id))
            return false;
    return supervisor->options.founder < 0 || clients_add(supervisor, supervisor->options.founder);
}

static int cannot_start(struct problem *problem)
{
    return problem_set(problem, YOKE_ERROR_SYSTEM, "cannot start the supervisor: %s", strerror(errno));
}

static void release(struct supervisor *supervisor)
{
    watch_close(supervisor, &supervisor->listener_watch);
    watch_close(supervisor, &supervisor->signal_watch);
    clients_close(supervisor);
    for (int id = 0; id < supervisor->system->core_count; id++)
        core_close(&supervisor->cores[id]);
    if (supervisor->directory_is_open)
        directory_close();
    log_close(supervisor->log);
    if (supervisor->devices >= 0)
        close(supervisor->devices);
    orphans_forget(&supervisor->orphans);
    if (supervisor->epoll >= 0)
        close(supervisor->epoll);
    pthread_sigmask(SIG_SETMASK, &supervisor->signals_before, NULL);
    free(supervisor->system_name);
    free(supervisor->folder);
    free(supervisor);
}

int supervisor_open(struct supervisor **opened, const struct system *system,
                    const struct supervisor_options *options, struct problem *problem)
{
    struct supervisor *supervisor = calloc(1, sizeof *supervisor);
    if (!supervisor)
        return cannot_start(problem);
    supervisor->system = system;
    supervisor->devices = -1;
    supervisor->options = *options;
    supervisor->listen_again_at = YOKE_FOREVER;
    TAILQ_INIT(&supervisor->clients);
    pthread_sigmask(SIG_SETMASK, NULL, &supervisor->signals_before);
    supervisor->epoll = epoll_create1(EPOLL_CLOEXEC);

    int result = supervisor->epoll >= 0 && name_system(supervisor) ? clients_listen(supervisor, problem)
                                                                   : cannot_start(problem);
    if (result == 0)
        result = directory_open(system, problem);
    supervisor->directory_is_open = result == 0;
    if (result == 0 && !open_parts(supervisor))
        result = cannot_start(problem);
    if (result == 0 && options->debugged)
        result = debugger_open(&supervisor->cores[system_find_core(system, options->debugged)], problem);
    if (result == 0) {
        *opened = supervisor;
        return 0;
    }
    printer_close(supervisor->printer, -1);
    release(supervisor);
    return result;
}

static int blame(const struct core *core, int error, const struct problem *cause, struct problem *problem)
{
    const char *file = core->supervisor->system->path;
    if (!file)
        return problem_set(problem, error, "%s", cause->text);
    return problem_set(problem, error, "%s:%d: core %s: %s", file, core->settings->program_line,
                       core->settings->name, cause->text);
}

int supervisor_start_cores(struct supervisor *supervisor, struct problem *problem)
{
    clients_hear_founder(supervisor);
    struct core *order[YOKE_CORES_MAX];
    int count = 0, lead = supervisor->options.lead;
    /* The lead core comes last, so that it has done nothing if another cannot start. */
    for (int id = 0; id < supervisor->system->core_count; id++)
        if (id != lead && supervisor->system->cores[id].program)
            order[count++] = &supervisor->cores[id];
    if (lead >= 0)
        order[count++] = &supervisor->cores[lead];

    enum {
        CHECK,
        LOAD,
        START
    };
    for (int pass = CHECK; pass <= START; pass++) {
        for (int index = 0; index < count; index++) {
            struct core *core = order[index];
            struct problem cause;
            int result = pass == CHECK  ? core_check(core, NULL, 0, &cause)
                         : pass == LOAD ? core_load(core, NULL, NULL, 0, &cause)
                                        : core_start(core, &cause);
            if (result != 0)
                return blame(core, result, &cause, problem);
        }
    }
    return 0;
}

/* Does what the last event has made possible, and returns when there is more to do without one. */
static yoke_time step(struct supervisor *supervisor)
{
    yoke_time next = YOKE_FOREVER;
    for (int id = 0; id < supervisor->system->core_count; id++) {
        next = earlier(next, core_step(&supervisor->cores[id]));
        next = earlier(next, watchdog_step(&supervisor->cores[id]));
    }
    next = earlier(next, clients_step(supervisor));
    return earlier(next, ending_step(supervisor));
}

void supervisor_run(struct supervisor *supervisor)
{
    for (yoke_time next = step(supervisor); !ending_is_complete(supervisor); next = step(supervisor)) {
        yoke_time now = yoke_now();
        int milliseconds = next == YOKE_FOREVER ? -1
                           : next <= now        ? 0
                                                : (int)((next - now + 999999) / 1000000);
        /* One event at a time: handling it may free the owners of others. Epoll takes them in turn. */
        struct epoll_event event;
        if (epoll_wait(supervisor->epoll, &event, 1, milliseconds) == 1) {
            const struct watch *watch = event.data.ptr;
            watch->ready(watch->owner);
        }
    }
}

int supervisor_close(struct supervisor *supervisor)
{
    if (!ending_is_complete(supervisor)) {
        ending_stop(supervisor);
        supervisor_run(supervisor);
    }
    if (supervisor->options.owns_process)
        orphans_kill(&supervisor->orphans);
    int status = ending_status(supervisor);
    int patience = supervisor->interruption ? LAST_OUTPUT_SECONDS : -1;
    struct printer *printer = supervisor->printer;
    release(supervisor);

    /* The reader may take its time: by now the system can be run again, and signals have their usual effect.
     */
    int error = printer_close(printer, patience);
    if (error && error != EPIPE)
        fprintf(stderr, "yoke: cannot write the cores' output: %s\n", strerror(error));
    if (status == 0 && error)
        return error == EPIPE ? -SIGPIPE : 1;
    return status;
}
