/* The native API among threads and processes. Each peer process is a core of its own. */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "native.h"

#define BATCH 4096u

static yoke_pool pool;
static yoke_queue inbox;
static yoke_gate gate;
static const yoke_queue *queues;
static uint32_t queue_count;

/* The peers end with this process. */
static void start_processes(uint32_t count, void *(*body)(void *))
{
    for (int core = 1; core <= (int)count; core++) {
        char name[YOKE_CORE_NAME_MAX + 1];
        snprintf(name, sizeof name, "%s", yoke_core_name(core));
        pid_t process = MUST(fork());
        if (process == 0) {
            prctl(PR_SET_PDEATHSIG, SIGKILL);
            setenv("YOKE_CORE", name, 1);
            MUST(yoke_attach());
            MUST(yoke_pool_open_handle(pool));
            MUST(yoke_name_add(name, &core, sizeof core));
            body(NULL);
        }
        MUST(yoke_name_find(name, &(int){0}, sizeof core, YOKE_FOREVER));
        sweep_count_process(process);
    }
}

static void start_threads(uint32_t count, void *(*body)(void *))
{
    for (pthread_t thread; count; count--)
        MUST(-pthread_create(&thread, NULL, body, NULL));
}

static void *flood(void *unused)
{
    for (;;)
        send_small(pool, inbox);
    return unused;
}

static void sending_threads(uint32_t count)
{
    start_threads(count, flood);
    while (sweep_repeats(BATCH))
        receive(inbox, BATCH);
}

static void sending_processes(uint32_t count)
{
    start_processes(count, flood);
    while (sweep_repeats(BATCH))
        receive(inbox, BATCH);
}

static void *flood_from_heap(void *unused)
{
    for (void *message;;) {
        if (yoke_heap_alloc_message(yoke_heap_of_region(0), 64 << 10, &message) == YOKE_OK)
            MUST(yoke_queue_put(inbox, message));
        else
            yoke_sleep_until(yoke_after_ms(1));
    }
    return unused;
}

static void heap_senders(uint32_t count)
{
    start_processes(count, flood_from_heap);
    while (sweep_repeats(BATCH))
        receive(inbox, BATCH);
}

static void *send_once(void *unused)
{
    send_small(pool, inbox);
    yoke_sleep_until(YOKE_FOREVER);
    return unused;
}

static void beside_idle_senders(uint32_t count)
{
    start_processes(count, send_once);
    receive(inbox, count);
    while (sweep_repeats(1)) {
        send_small(pool, inbox);
        receive(inbox, 1);
    }
}

static void control_beside_idle_senders(uint32_t count)
{
    start_processes(count, send_once);
    receive(inbox, count);
    while (sweep_repeats(1)) {
        send_one(pool, inbox, SMALL, YOKE_PRIORITY_HIGH);
        receive(inbox, 1);
    }
}

static void *await_name(void *unused)
{
    MUST(yoke_name_find("never", NULL, 0, YOKE_FOREVER));
    return unused;
}

static void name_beside_waiters(uint32_t count)
{
    start_processes(count, await_name);
    while (sweep_repeats(1)) {
        MUST(yoke_name_add("name", &count, sizeof count));
        MUST(yoke_name_remove("name"));
    }
}

static void *use_gate(void *unused)
{
    MUST(yoke_gate_open_handle(gate));
    for (;;) {
        MUST(yoke_gate_enter(gate, YOKE_FOREVER));
        send_small(pool, inbox);
        MUST(yoke_gate_leave(gate));
    }
    return unused;
}

static void gate_users(uint32_t count)
{
    MUST(yoke_gate_create(NULL, &gate));
    start_processes(count, use_gate);
    receive(inbox, BATCH);
    while (sweep_repeats(BATCH))
        receive(inbox, BATCH);
}

static void on_event(int sender, unsigned id, uint32_t payload, void *context)
{
    (void)sender, (void)id, (void)payload, (void)context;
}

static void events(uint32_t cores)
{
    yoke_listener *listeners = ARRAY(yoke_listener, cores * YOKE_EVENTS);
    for (uint32_t index = 0; index < cores * YOKE_EVENTS; index++)
        MUST(yoke_event_listen(&listeners[index], (int)(index / YOKE_EVENTS), index % YOKE_EVENTS, on_event,
                               NULL));
    while (sweep_repeats(1))
        MUST(yoke_event_send(yoke_core_self(), YOKE_EVENTS - 1, 0, YOKE_FOREVER));
}

/* One message is under way at a time, so the reader goes back to epoll after each. */
static void *ask_in_turn(void *unused)
{
    yoke_queue answers = new_queue();
    for (uint32_t turn = 0;; turn++) {
        void *message;
        MUST(yoke_pool_alloc(pool, SMALL, YOKE_FOREVER, &message));
        MUST(yoke_message_set_reply(message, answers));
        yoke_sleep_until(yoke_after_us(200));
        MUST(yoke_queue_put(queues[scattered(turn * turn, queue_count)], message));
        receive(answers, 1);
    }
    return unused;
}

static void through_epoll(uint32_t count)
{
    queues = new_queues(queue_count = count);
    start_processes(1, ask_in_turn);
    int epoll = MUST(epoll_create1(0));
    struct epoll_event event = {.events = EPOLLIN};
    MUST(epoll_ctl(epoll, EPOLL_CTL_ADD, MUST(yoke_descriptor()), &event));
    while (sweep_repeats(1)) {
        int ready;
        while ((ready = yoke_descriptor_next(queues, count)) == YOKE_ERROR_TIMEOUT)
            epoll_wait(epoll, &event, 1, -1);
        void *message;
        MUST(yoke_queue_get(queues[MUST(ready)], YOKE_NO_WAIT, &message));
        MUST(yoke_queue_put(yoke_message_reply(message), message));
    }
}

static void attach_again(void)
{
    MUST(yoke_detach());
    MUST(yoke_attach());
}

static void attach_by_cores(uint32_t count)
{
    start_processes(count, await_name);
    while (sweep_repeats(1))
        attach_again();
}

static void attach_by_blocks(uint32_t count)
{
    pool = new_pool(SMALL, count);
    start_processes(1, await_name);
    while (sweep_repeats(1))
        attach_again();
}

static void time_status(uint32_t items)
{
    posix_spawn_file_actions_t silence;
    posix_spawn_file_actions_init(&silence);
    posix_spawn_file_actions_addopen(&silence, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    sweep_use_the_clock();
    while (sweep_repeats(items)) {
        pid_t process;
        int status;
        MUST(-posix_spawnp(&process, "yoke", &silence, NULL, (char *[]){"yoke", "status", NULL}, environ));
        MUST(waitpid(process, &status, 0));
        MUST(-status);
    }
}

static void status_by_queues(uint32_t count)
{
    new_queues(count);
    time_status(count);
}

static void status_by_held_blocks(uint32_t count)
{
    pool = new_pool(SMALL, count);
    for (uint32_t held = 0; held < count; held++)
        MUST(yoke_pool_alloc(pool, SMALL, YOKE_NO_WAIT, &(void *){NULL}));
    time_status(count);
}

const struct shape shapes[] = {
    {"message, by sending threads", sending_threads, 1, 16},
    {"message, by sending processes", sending_processes, 1, 16},
    {"message, by sending cores", sending_processes, 1, YOKE_CORES_MAX - 1},
    {"heap message, by sending processes", heap_senders, 1, 16},
    {"message, by idle senders", beside_idle_senders, 1, YOKE_CORES_MAX - 1},
    {"control message, by idle senders", control_beside_idle_senders, 1, YOKE_CORES_MAX - 1},
    {"message under a gate, by processes", gate_users, 1, 16},
    {"event, by cores listened to", events, 1, YOKE_CORES_MAX},
    {"epoll round trip, by queues", through_epoll, 2, 1000},
    {"name's life, by cores awaiting another", name_beside_waiters, 1, YOKE_CORES_MAX - 1},
    {"attach and detach, by cores", attach_by_cores, 1, YOKE_CORES_MAX - 1},
    {"attach and detach, by pool blocks", attach_by_blocks, 100, 1000000},
    {"status of a queue, by queues", status_by_queues, 100, 10000},
    {"status of a held block, by blocks", status_by_held_blocks, 10000, 1000000},
    {0},
};

int main(int argc, char **argv)
{
    MUST(yoke_attach());
    pool = new_pool(SMALL, BATCH);
    inbox = new_queue();
    int status = sweep_main(argc, argv);
    fflush(stdout);
    _exit(status); /* threads may still be sending */
}
