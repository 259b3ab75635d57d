/* Farms and pipelines of ZeroMQ's PUSH and PULL sockets over ipc://, one message for each item.
 *
 * Each side binds one PULL socket. Of windows from 1,024 to 65,536 items, this one was fastest; larger socket
 * buffers changed nothing, and unpinning was slower. This farm neither orders results nor survives a worker.
 */
#include <pthread.h>
#include <stdio.h>
#include <sys/param.h>
#include <zmq.h>

#include "bench/topologies.h"

enum {
    IN_FLIGHT = 4096
};

static void *context, *input, *output;

static void check(int result, const char *action)
{
    if (result < 0)
        bench_fail("cannot %s: %s", action, zmq_strerror(zmq_errno()));
}

static void set_option(void *socket, int option, int value)
{
    check(zmq_setsockopt(socket, option, &value, sizeof value), "set an option");
}

static void *open_socket(int type)
{
    void *socket = zmq_socket(context, type);
    check(socket ? 0 : -1, "open a socket");
    set_option(socket, ZMQ_SNDHWM, 0); /* side 0 bounds what is in flight */
    set_option(socket, ZMQ_RCVHWM, 0);
    return socket;
}

static void reach(int (*how)(void *, const char *), void *socket, int side)
{
    char name[32], address[256];
    snprintf(name, sizeof name, "zeromq-%d", side);
    snprintf(address, sizeof address, "ipc://%s", bench_path(name));
    check(how(socket, address), "bind or connect");
}

static void *serve(void *unused)
{
    for (;;) {
        uint64_t item[BENCH_SMALL / sizeof(uint64_t)], result[BENCH_SMALL / sizeof(uint64_t)];
        check(zmq_recv(input, item, sizeof item, 0), "receive");
        bench_advance(result, item);
        check(zmq_send(output, result, sizeof result, 0), "send");
    }
    return unused;
}

/* Connects this side to those from `first` to `last`. */
static void open_side(struct bench_side *side, int first, int last)
{
    context = zmq_ctx_new();
    input = open_socket(ZMQ_PULL);
    output = open_socket(ZMQ_PUSH);
    reach(zmq_bind, input, side->index);
    bench_barrier(side);
    for (int other = first; other <= last; other++)
        reach(zmq_connect, output, other);
    pthread_t thread;
    if (side->index != 0 && pthread_create(&thread, NULL, serve, NULL) != 0)
        bench_fail("cannot start a thread");
}

static void open_farm(struct bench_side *side)
{
    bool master = side->index == 0;
    open_side(side, master, master ? side->scenario->sides - 1 : 0);
}

static void open_pipeline(struct bench_side *side)
{
    int next = (side->index + 1) % side->scenario->sides;
    open_side(side, next, next);
}

/* Sends half a window at a time, which lets the I/O threads fill their batches. */
static void run_items(const struct bench_side *side, uint64_t count, uint64_t hops)
{
    uint64_t bytes[BENCH_SMALL / sizeof(uint64_t)], sum = 0;
    if (side->index != 0)
        return;
    for (uint64_t put = 0, got = 0; got < count;) {
        for (; put < MIN(count, got + IN_FLIGHT); put++) {
            bench_fill(bytes, BENCH_SMALL, put);
            check(zmq_send(output, bytes, sizeof bytes, 0), "send");
        }
        for (uint64_t end = MIN(put, got + IN_FLIGHT / 2); got < end; got++) {
            check(zmq_recv(input, bytes, sizeof bytes, 0), "receive");
            bench_read(bytes, BENCH_SMALL, bytes[0]);
            sum += bytes[0] - hops;
        }
    }
    if (sum != count * (count - 1) / 2)
        bench_fail("results were lost or repeated");
}

static void run_farm(struct bench_side *side, uint64_t count, uint64_t *stamps)
{
    (void)stamps;
    run_items(side, count, 1);
}

static void run_pipeline(struct bench_side *side, uint64_t count, uint64_t *stamps)
{
    (void)stamps;
    run_items(side, count, (uint64_t)side->scenario->sides - 1);
}

#define ZEROMQ .contender = "zeromq", .description = "PUSH and PULL over ipc, 4,096 in flight"
BENCH_ROW(.scenario = "farm", ZEROMQ, .open = open_farm, .run = run_farm)
BENCH_ROW(.scenario = "pipeline", ZEROMQ, .open = open_pipeline, .run = run_pipeline)
