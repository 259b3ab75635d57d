#include "host/child.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <paths.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    STACK_BYTES = 64 * 1024
};

/* Until it executes its program the child runs in our memory, as after vfork(), while we wait. */
struct launch {
    const struct child_plan *plan;
    pid_t parent;
    bool own_group;
    const char *failed_step;
    int error;
};

static const char *program_of(const struct child_plan *plan)
{
    return plan->program ? plan->program : plan->arguments[0];
}

static int pin(int cpu)
{
    cpu_set_t set;
    CPU_ZERO(&set);
    CPU_SET((size_t)cpu, &set);
    return sched_setaffinity(0, sizeof set, &set);
}

static bool arrange_descriptors(const struct child_plan *plan)
{
    if (plan->output >= 0) {
        int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
        if (nothing < 0 || dup2(nothing, STDIN_FILENO) < 0 || dup2(plan->output, STDOUT_FILENO) < 0 ||
            dup2(plan->output, STDERR_FILENO) < 0)
            return false;
        close_range(3, ~0u, CLOSE_RANGE_CLOEXEC);
    }
    for (int index = 0; index < plan->keep_count; index++)
        if (fcntl(plan->keep[index], F_SETFD, 0) != 0)
            return false;
    return true;
}

static void reset_signals(bool own_group)
{
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action;
        bool under_nohup =
            number == SIGHUP && sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
        /* Ignoring drops a pending signal, such as a Ctrl-C from before we left the supervisor's group. */
        if (own_group)
            sigaction(number, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
        if (!under_nohup)
            sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    }
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

/* Returns only on failure, with the step that failed. */
static const char *execute(const struct launch *launch)
{
    const struct child_plan *plan = launch->plan;
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != launch->parent)
        return "supervise";
    /* Not a session: the scheduler may treat each one as a group, and cores could not yield to each other. */
    if (launch->own_group && setpgid(0, 0) != 0)
        return "make a process group for";
    if (!arrange_descriptors(plan))
        return "pass descriptors to";
    if (plan->folder && chdir(plan->folder) != 0)
        return "enter the working directory of";
    if (plan->cpu >= 0 && pin(plan->cpu) != 0)
        return "pin";
    reset_signals(launch->own_group);
    if (plan->debuggable)
        prctl(PR_SET_PTRACER, launch->parent); /* fails where Linux needs no such leave */
    if (plan->hold && ptrace(PTRACE_TRACEME, 0, NULL, NULL) != 0)
        return "use ptrace to hold";
    execvpe(program_of(plan), plan->arguments, plan->environment ? plan->environment : environ);
    return "run";
}

static int run_child(void *context)
{
    struct launch *launch = context;
    launch->failed_step = execute(launch);
    launch->error = errno;
    _exit(127);
}

static bool have_terminal(void)
{
    int terminal = open("/dev/tty", O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (terminal >= 0)
        close(terminal);
    return terminal >= 0;
}

/* When one end of a pipe closes, Linux signals the owner of the other. With both ends ours and the child's
 * group as their owner, the whole group is killed even if we are. */
static bool tie_lifeline(struct child *child)
{
    if (pipe2(child->lifeline, O_CLOEXEC) != 0)
        return false;
    for (int end = 0; end < 2; end++)
        if (fcntl(child->lifeline[end], F_SETOWN, -child->process) != 0 ||
            fcntl(child->lifeline[end], F_SETSIG, SIGKILL) != 0 ||
            fcntl(child->lifeline[end], F_SETFL, O_ASYNC) != 0)
            return false;
    return true;
}

/* Leaves the event for the next wait. */
static siginfo_t await(const struct child *child, int events)
{
    siginfo_t event = {0};
    while (waitid(P_PID, (id_t)child->process, &event, events | WNOWAIT) != 0 && errno == EINTR)
        continue;
    return event;
}

static pid_t spawn(struct launch *launch)
{
    /* execvpe() may copy the list of arguments onto the stack. */
    size_t size = STACK_BYTES;
    for (char *const *argument = launch->plan->arguments; *argument; argument++)
        size += 2 * sizeof *argument;
    char *stack = malloc(size);
    if (!stack)
        return -1;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pid_t process = clone(run_child, stack + size, CLONE_VM | CLONE_VFORK | SIGCHLD, launch);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    free(stack);
    return process;
}

int child_start(struct child *child, const struct child_plan *plan, struct problem *problem)
{
    const char *program = program_of(plan);
    struct launch launch = {
        .plan = plan, .parent = getpid(), .own_group = plan->output >= 0 || !have_terminal()};
    *child = (struct child){.descriptor = -1, .lifeline = {-1, -1}};
    pid_t process = spawn(&launch);
    if (process < 0)
        return problem_set(problem, YOKE_ERROR_SYSTEM, "cannot make a process for %s: %s", program,
                           strerror(errno));
    child->process = process;
    /* qemu-user has no CLONE_PIDFD, and returns from a vfork before the child has made its group. */
    child->descriptor = (int)syscall(SYS_pidfd_open, process, 0);
    if (launch.own_group)
        setpgid(process, process);

    int result = 0;
    if (launch.failed_step) {
        bool missing = launch.error == ENOENT && strcmp(launch.failed_step, "run") == 0;
        result = problem_set(problem, missing ? YOKE_ERROR_NOT_FOUND : YOKE_ERROR_SYSTEM, "cannot %s %s: %s",
                             launch.failed_step, program, strerror(launch.error));
    } else if (child->descriptor < 0 || (launch.own_group && !tie_lifeline(child))) {
        result = problem_set(problem, YOKE_ERROR_SYSTEM, "cannot supervise %s: %s", program, strerror(errno));
    } else if (plan->hold && await(child, WEXITED | WSTOPPED).si_code != CLD_TRAPPED) {
        result = problem_set(problem, YOKE_ERROR_SYSTEM, "%s ended while Linux was loading it", program);
    }
    if (result != 0) {
        struct problem ignored;
        child_signal(child, SIGKILL);
        child_reap(child, &ignored);
    }
    return result;
}

int child_release(struct child *child, struct problem *problem)
{
    if (ptrace(PTRACE_DETACH, child->process, NULL, NULL) == 0)
        return 0;
    return problem_set(problem, YOKE_ERROR_SYSTEM, "cannot let the process go: %s", strerror(errno));
}

int child_leave_stopped(struct child *child, struct problem *problem)
{
    uint64_t blocked = UINT64_C(1) << (SIGCONT - 1);
    if (ptrace(PTRACE_SETSIGMASK, child->process, (void *)sizeof blocked, &blocked) != 0 ||
        kill(child->process, SIGSTOP) != 0)
        return problem_set(problem, YOKE_ERROR_SYSTEM, "cannot stop the process: %s", strerror(errno));
    int result = child_release(child, problem);
    if (result == 0)
        await(child, WEXITED | WSTOPPED);
    return result;
}

bool child_is_on_path(const char *program)
{
    const char *folders = getenv("PATH");
    for (const char *folder = folders ? folders : _PATH_DEFPATH, *end;; folder = end + 1) {
        end = strchrnul(folder, ':');
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%.*s%s%s", (int)(end - folder), folder, end == folder ? "" : "/",
                 program);
        if (access(path, X_OK) == 0)
            return true;
        if (*end == '\0')
            return false;
    }
}

bool child_shares_terminal(const struct child *child)
{
    return child->lifeline[0] < 0;
}

void child_signal(const struct child *child, int number)
{
    if (child->process == 0)
        return;
    if (!child_shares_terminal(child))
        killpg(child->process, number);
    if (child_shares_terminal(child) || getpgid(child->process) != child->process)
        kill(child->process, number);
}

static bool thread_is_busy(int threads, const char *thread)
{
    char path[300], text[128];
    snprintf(path, sizeof path, "%s/stat", thread);
    int file = openat(threads, path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    ssize_t size = read(file, text, sizeof text - 1);
    close(file);
    text[size > 0 ? size : 0] = '\0';
    const char *after_name = strrchr(text, ')');
    return after_name && (strncmp(after_name, ") R", 3) == 0 || strncmp(after_name, ") D", 3) == 0);
}

bool child_is_busy(const struct child *child)
{
    return child_busy_thread(child) != 0;
}

pid_t child_busy_thread(const struct child *child)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/task", child->process);
    DIR *threads = opendir(path);
    if (!threads)
        return 0;
    pid_t busy = 0;
    for (struct dirent *entry = readdir(threads); entry && !busy; entry = readdir(threads))
        if (entry->d_name[0] != '.' && thread_is_busy(dirfd(threads), entry->d_name))
            busy = (pid_t)strtol(entry->d_name, NULL, 10);
    closedir(threads);
    return busy;
}

bool process_find_mappings(pid_t process, int memory,
                           void (*found)(void *context, uint64_t offset, uint64_t address), void *context)
{
    char path[64], inode[32];
    snprintf(path, sizeof path, "/proc/%d/maps", process);
    struct stat file;
    FILE *maps = fstat(memory, &file) == 0 ? fopen(path, "re") : NULL;
    if (!maps)
        return false;
    snprintf(inode, sizeof inode, " %ju ", (uintmax_t)file.st_ino);
    char *line = NULL;
    size_t room = 0;
    while (getline(&line, &room, maps) > 0) {
        uint64_t address, offset;
        if (strstr(line, "/memfd:") && strstr(line, inode) &&
            sscanf(line, "%" SCNx64 "-%*x %*s %" SCNx64, &address, &offset) == 2)
            found(context, offset, address);
    }
    free(line);
    fclose(maps);
    return true;
}

int child_reap(struct child *child, struct problem *cause)
{
    siginfo_t end = await(child, WEXITED);
    /* A tracer hears of a stop even if it did not ask. */
    while (end.si_code == CLD_TRAPPED) {
        waitpid(child->process, NULL, WNOHANG);
        end = await(child, WEXITED);
    }
    /* Until it is reaped, its number cannot come to mean another group. */
    child_signal(child, SIGKILL);
    waitpid(child->process, NULL, WNOHANG);
    close(child->descriptor);
    if (!child_shares_terminal(child)) {
        close(child->lifeline[0]);
        close(child->lifeline[1]);
    }
    *child = (struct child){.descriptor = -1, .lifeline = {-1, -1}};

    if (end.si_code == CLD_EXITED)
        return problem_set(cause, end.si_status, "exited with status %d", end.si_status);
    return problem_set(cause, 128 + end.si_status, "was killed by signal %d (%s)", end.si_status,
                       strsignal(end.si_status));
}

int child_check_cpu(int cpu, struct problem *problem)
{
    cpu_set_t ours;
    if (cpu < 0 || sched_getaffinity(0, sizeof ours, &ours) != 0 || CPU_ISSET((size_t)cpu, &ours))
        return 0;
    /* We may be pinned elsewhere ourselves; only trying tells. */
    if (pin(cpu) == 0) {
        sched_setaffinity(0, sizeof ours, &ours);
        return 0;
    }
    return problem_set(
        problem, YOKE_ERROR_SYSTEM,
        "CPU %d is not available; this machine has %ld, numbered from 0. Change or remove `cpu`", cpu,
        sysconf(_SC_NPROCESSORS_ONLN));
}
