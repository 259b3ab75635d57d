/* The driver's children, services and temporary files, and their removal however the run ends. */
#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/driver.h"
#include "bench/machine.h"

static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
static sigset_t held_signals, original_mask;
static const struct bench_row *label;
static pid_t driver;
static char *folder;

static struct {
    const struct bench_service *service;
    bool running;
} services[BENCH_ROWS_MAX];
static size_t service_count;

void bench_set_label(const struct bench_row *row)
{
    label = row;
}

void bench_fail(const char *format, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (label)
        fprintf(stderr, "yoke: %s in %s: %s\n", label->contender, label->scenario, text);
    else
        fprintf(stderr, "yoke: %s\n", text);
    if (getpid() == driver)
        bench_finish();
    _exit(EXIT_FAILURE);
}

long bench_system(long result, const char *action)
{
    if (result < 0)
        bench_fail("cannot %s: %s", action, strerror(errno));
    return result;
}

const char *bench_path(const char *name)
{
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

void bench_write_file(const char *name, const char *text)
{
    FILE *file = fopen(bench_path(name), "w");
    if (!file || fputs(text, file) < 0 || fclose(file) != 0)
        bench_fail("cannot write %s: %s", bench_path(name), strerror(errno));
}

pid_t bench_fork(int death_signal)
{
    fflush(NULL);
    pid_t child = (pid_t)bench_system(fork(), "start a process");
    if (child != 0)
        return child;
    setpgid(0, 0);
    signal(SIGTTOU, SIG_IGN); /* outside the terminal's foreground group, it may still report a failure */
    prctl(PR_SET_PDEATHSIG, death_signal);
    if (getppid() != driver)
        _exit(EXIT_FAILURE);
    sigprocmask(SIG_SETMASK, &original_mask, NULL);
    return 0;
}

void bench_await_children(void)
{
    sigset_t children;
    sigemptyset(&children);
    sigaddset(&children, SIGCHLD);
    sigtimedwait(&children, NULL, &(struct timespec){.tv_nsec = 200000000});
}

void bench_end(pid_t child, int signal_number)
{
    if (child == 0)
        return;
    kill(child, signal_number);
    uint64_t deadline = bench_now() + UINT64_C(10000000000);
    while (waitpid(child, NULL, WNOHANG) == 0) {
        if (bench_now() > deadline)
            kill(child, SIGKILL);
        bench_await_children();
    }
}

void bench_begin(void)
{
    sigemptyset(&held_signals);
    for (size_t index = 0; index < sizeof ending_signals / sizeof *ending_signals; index++) {
        struct sigaction action;
        sigaction(ending_signals[index], NULL, &action);
        if (action.sa_handler != SIG_IGN)
            sigaddset(&held_signals, ending_signals[index]);
    }
    sigset_t blocked = held_signals;
    sigaddset(&blocked, SIGCHLD);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &blocked, &original_mask);

    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent)
        parent = "/tmp";
    if (asprintf(&folder, "%s/yoke-bench-XXXXXX", parent) < 0 || !mkdtemp(folder))
        bench_fail("cannot make a folder in %s: %s; set TMPDIR", parent, strerror(errno));
    driver = getpid();
}

bool bench_require(const struct bench_service *service)
{
    for (size_t index = 0; index < service_count; index++)
        if (services[index].service == service)
            return services[index].running;
    size_t index = service_count++;
    services[index].service = service;
    services[index].running = service->start();
    return services[index].running;
}

bool bench_interrupted(void)
{
    sigset_t pending;
    sigpending(&pending);
    sigandset(&pending, &pending, &held_signals);
    return !sigisemptyset(&pending);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

void bench_finish(void)
{
    while (service_count > 0)
        services[--service_count].service->stop();
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    driver = 0;
    sigprocmask(SIG_SETMASK, &original_mask, NULL);
}
