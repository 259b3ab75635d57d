/* How soon a system gets over a native core's SIGKILL. Side 0 kills; the core is this program again, under
 * another name. */
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/contenders/member.h"
#include "bench/statistics.h"

#define SERVER "yoke-bench-server"
#define IDLER "yoke-bench-idler"

enum {
    BLOCKS = 64,
    KILLS = 5,
    SETTLE_MILLISECONDS = 2 /* until the victim sleeps */
};

/* Answers each message with its process id, and keeps those that want no answer. */
static _Noreturn void serve(void)
{
    yoke_queue queue;
    member_check(yoke_attach(), "attach");
    member_check(yoke_queue_create(SERVER, &queue), "create a queue");
    for (void *message;;) {
        member_check(yoke_queue_get(queue, YOKE_FOREVER, &message), "get a request");
        *(pid_t *)message = getpid();
        if (yoke_message_reply(message))
            member_check(yoke_queue_put(yoke_message_reply(message), message), "answer");
    }
}

__attribute__((constructor)) static void play_victim(void)
{
    if (strcmp(program_invocation_name, SERVER) == 0)
        serve();
    if (strcmp(program_invocation_name, IDLER) != 0)
        return;
    char byte = 0;
    _exit(write(STDOUT_FILENO, &byte, 1) != 1 || read(STDOUT_FILENO, &byte, 1) < 0);
}

static const char *own_program(void)
{
    static char path[PATH_MAX];
    bench_system(readlink("/proc/self/exe", path, sizeof path - 1), "find this program");
    return path;
}

static void settle(void)
{
    yoke_sleep_until(yoke_after_ms(SETTLE_MILLISECONDS));
}

static uint64_t kill_now(pid_t victim)
{
    uint64_t start = bench_now();
    bench_system(kill(victim, SIGKILL), "kill a process");
    return start;
}

static void kill_and_wait(struct bench_side *side, uint64_t count, uint64_t *took)
{
    (void)side;
    for (; count; count--) {
        int ends[2];
        char byte;
        pid_t victim;
        posix_spawn_file_actions_t actions;
        bench_system(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), "make a socket");
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
        errno = posix_spawn(&victim, own_program(), &actions, NULL, (char *[]){IDLER, NULL}, environ);
        bench_system(errno ? -1 : 0, "start a process");
        posix_spawn_file_actions_destroy(&actions);
        close(ends[1]);
        bench_system(read(ends[0], &byte, 1), "hear from a process");
        settle();
        uint64_t start = kill_now(victim);
        waitpid(victim, NULL, 0);
        *took++ = bench_now() - start;
        close(ends[0]);
    }
}

static yoke_pool pool;
static yoke_queue server, replies;

static void open_client(struct bench_side *side)
{
    member_attach(side);
    member_check(yoke_pool_create(NULL, sizeof(pid_t), BLOCKS, &pool), "create a pool");
    member_check(yoke_queue_create(NULL, &replies), "create a queue");
}

static void *allocate(void)
{
    void *message;
    member_check(yoke_pool_alloc(pool, sizeof(pid_t), YOKE_FOREVER, &message), "allocate");
    return message;
}

static pid_t call_server(void)
{
    member_check(yoke_queue_open(SERVER, YOKE_FOREVER, &server), "open a queue");
    void *message = allocate();
    yoke_message_set_reply(message, replies);
    member_check(yoke_queue_put(server, message), "put a request");
    member_check(yoke_queue_get(replies, YOKE_FOREVER, &message), "get an answer");
    pid_t process = *(pid_t *)message;
    yoke_message_free(message);
    return process;
}

/* The victim holds every block. Each kill starts from a stop, or the restarts would back off. */
static void kill_server(const char *name, bool until_answer, uint64_t count, uint64_t *took)
{
    int core = yoke_core_id(name);
    for (; count; count--) {
        member_check(yoke_core_load_argv(core, own_program(), (const char *[]){SERVER, NULL}), "load a core");
        member_check(yoke_core_start(core), "start a core");
        pid_t victim = call_server();
        for (int block = 0; block < BLOCKS; block++)
            member_check(yoke_queue_put(server, allocate()), "put a message");
        settle();
        void *blocks[BLOCKS];
        uint64_t start = kill_now(victim);
        for (int block = 0; block < BLOCKS; block++)
            blocks[block] = allocate();
        for (int block = 0; block < BLOCKS; block++)
            yoke_message_free(blocks[block]);
        if (until_answer && call_server() == victim)
            bench_fail("a dead core has answered");
        *took++ = bench_now() - start;
        member_check(yoke_core_stop(core), "stop a core");
    }
}

static void until_buffers(struct bench_side *side, uint64_t count, uint64_t *took)
{
    (void)side;
    kill_server("C1", false, count, took);
}

static void until_answer(struct bench_side *side, uint64_t count, uint64_t *took)
{
    (void)side;
    kill_server("PHOENIX", true, count, took);
}

/* Victims, like the supervisor, may run on any CPU. */
static double median_microseconds(struct bench_side *side)
{
    bench_unpin();
    uint64_t took[KILLS];
    double figures[KILLS];
    side->row->run(side, KILLS, took);
    for (int index = 0; index < KILLS; index++)
        figures[index] = (double)took[index] / 1000;
    return statistics_median(figures, KILLS);
}

BENCH_SCENARIO(.name = "reclaim", .title = "from a core's SIGKILL to its buffers being back", .unit = "us",
               .order = 80, .sides = 1, .measure = median_microseconds,
               .targets = {{BENCH_BEHIND, "yoke", "floor", 500}})
BENCH_SCENARIO(.name = "restart", .title = "from a core's SIGKILL to its replacement's answer", .unit = "us",
               .order = 81, .sides = 1, .measure = median_microseconds,
               .targets = {{BENCH_ABSOLUTE, "yoke", NULL, 10000}})

BENCH_ROW("reclaim", "floor", "kill and waitpid of the same program, not attached", .run = kill_and_wait)
BENCH_ROW("reclaim", "yoke", "until a survivor has allocated all 64 blocks", &member_service,
          .open = open_client, .run = until_buffers, .close = member_detach)
BENCH_ROW("restart", "yoke", "restart: on-failure, then an open and a round trip", &member_service,
          .open = open_client, .run = until_answer, .close = member_detach)
