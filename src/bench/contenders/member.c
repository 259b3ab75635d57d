#include "bench/contenders/member.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static const char system_file[] = "name: bench\n"
                                  "cores: [{name: HOST}, {name: C0}, {name: C1}, {name: C2}, {name: C3},\n"
                                  "        {name: C4}, {name: C5}, {name: C6}, {name: C7},\n"
                                  "        {name: PHOENIX, restart: on-failure}]\n"
                                  "regions: [{name: SR0, size: 64M}]\n";
_Static_assert(BENCH_SIDES_MAX == 8, "the system file has a core for each side");

static pid_t host;

/* The host's attach starts the supervisor, which then lasts from round to round. The host adopts it, so as to
 * know its process and to wait for its end. */
static _Noreturn void be_host(int ready)
{
    sigset_t stop;
    sigemptyset(&stop);
    sigaddset(&stop, SIGTERM);
    sigprocmask(SIG_BLOCK, &stop, NULL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    member_check(yoke_attach(), "start a system");
    bench_system(write(ready, "", 1), "write to a pipe");
    while (sigwaitinfo(&stop, NULL) < 0)
        continue;
    yoke_detach();
    while (wait(NULL) > 0)
        continue;
    _exit(EXIT_SUCCESS);
}

bool member_start_system(const char *text)
{
    bench_write_file("yoke.yaml", text);
    setenv("YOKE_SYSTEM", bench_path("yoke.yaml"), 1);
    setenv("YOKE_CORE", "HOST", 1);
    int ready[2];
    bench_system(pipe2(ready, O_CLOEXEC), "create a pipe");
    host = bench_fork(SIGTERM);
    if (host == 0)
        be_host(ready[1]);
    close(ready[1]);
    char byte;
    bool started = read(ready[0], &byte, 1) == 1;
    close(ready[0]);
    return started;
}

void member_stop_system(void)
{
    bench_end(host, SIGTERM);
}

static bool start_system(void)
{
    return member_start_system(system_file);
}

const struct bench_service member_service = {start_system, member_stop_system};

pid_t member_supervisor(void)
{
    char path[64], children[64];
    snprintf(path, sizeof path, "/proc/%d/task/%d/children", host, host);
    FILE *file = fopen(path, "r");
    if (!file || !fgets(children, sizeof children, file))
        bench_fail("cannot find the supervisor's process in %s", path);
    fclose(file);
    return (pid_t)strtol(children, NULL, 10);
}

void member_attach(struct bench_side *side)
{
    char core[16];
    snprintf(core, sizeof core, "C%d", side->index);
    setenv("YOKE_CORE", core, 1);
    member_check(yoke_attach(), "attach");
}

void member_detach(struct bench_side *side)
{
    (void)side;
    member_check(yoke_detach(), "detach");
}

int member_next_core(const struct bench_side *side)
{
    return 1 + (side->index + 1) % side->scenario->sides;
}
