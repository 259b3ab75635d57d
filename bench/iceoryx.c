/* iceoryx: loaned chunks, a polled subscriber, and a publisher that waits instead of dropping. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <iceoryx_binding_c/log.h>
#include <iceoryx_binding_c/publisher.h>
#include <iceoryx_binding_c/runtime.h>
#include <iceoryx_binding_c/subscriber.h>

#include "bench/messaging.h"

static const char daemon_config[] = "[general]\nversion = 1\n[[segment]]\n"
                                    "[[segment.mempool]]\nsize = 128\ncount = 1024\n"
                                    "[[segment.mempool]]\nsize = 4160\ncount = 1024\n";
static const char *const topics[] = {"request", "reply"};

static pid_t daemon_process;
static FILE *daemon_output;
static char runtime_names[2][32];
static iox_pub_t publisher;
static iox_sub_t subscriber;

/* iceoryx allows one daemon per machine. Beside another one ours exits, and no side connects to the other. */
static bool start_daemon(void)
{
    for (int side = 0; side < 2; side++)
        snprintf(runtime_names[side], sizeof *runtime_names, "yoke-bench-%d-%d", getpid(), side);
    bench_write_file("roudi.toml", daemon_config);
    int output[2];
    bench_system(pipe2(output, O_CLOEXEC), "create a pipe");
    daemon_process = bench_fork(SIGTERM);
    if (daemon_process == 0) {
        signal(SIGPIPE, SIG_IGN); /* it must finish cleaning up if the driver is killed */
        dup2(output[1], STDOUT_FILENO);
        dup2(output[1], STDERR_FILENO);
        execlp("iox-roudi", "iox-roudi", "--config-file", bench_path("roudi.toml"), "--monitoring-mode",
               "off", "--log-level", "error", "--kill-delay", "1", NULL);
        bench_fail("%s; install the package iceoryx", strerror(errno));
    }
    close(output[1]);
    daemon_output = fdopen(output[0], "r");
    char line[512] = "";
    while (daemon_output && fgets(line, sizeof line, daemon_output))
        if (strstr(line, "ready for clients"))
            return true;
    fprintf(stderr, "yoke: iox-roudi did not start; does another one run? It said last:\n%s", line);
    return false;
}

static void stop_daemon(void)
{
    bench_end(daemon_process, SIGTERM);
    if (daemon_output)
        fclose(daemon_output);
    /* An interrupted side leaves its socket and its lock. */
    for (int file = 0; file < 4; file++) {
        char path[128];
        snprintf(path, sizeof path, "/tmp/%s%s", runtime_names[file / 2], file % 2 ? ".lock" : "");
        unlink(path);
    }
}

static const struct bench_service daemon_service = {start_daemon, stop_daemon};

static void open_ports(struct bench_side *side)
{
    static iox_pub_storage_t publisher_storage;
    static iox_sub_storage_t subscriber_storage;
    iox_set_loglevel(Iceoryx_LogLevel_Error);
    iox_runtime_init(runtime_names[side->index]);

    iox_pub_options_t publishing;
    iox_pub_options_init(&publishing);
    publishing.subscriberTooSlowPolicy = ConsumerTooSlowPolicy_WAIT_FOR_CONSUMER;
    publisher = iox_pub_init(&publisher_storage, "yoke", "bench", topics[side->index], &publishing);
    bench_barrier(side);

    iox_sub_options_t subscribing;
    iox_sub_options_init(&subscribing);
    subscribing.queueFullPolicy = QueueFullPolicy_BLOCK_PRODUCER;
    subscriber = iox_sub_init(&subscriber_storage, "yoke", "bench", topics[!side->index], &subscribing);
    while (!iox_pub_has_subscribers(publisher))
        usleep(100);
}

static void close_ports(struct bench_side *side)
{
    (void)side;
    iox_sub_deinit(subscriber);
    iox_pub_deinit(publisher);
}

BENCH_INLINE void send_chunk(size_t size, uint64_t sequence)
{
    void *chunk;
    if (iox_pub_loan_aligned_chunk(publisher, &chunk, (uint32_t)size, 64) != AllocationResult_SUCCESS)
        bench_fail("cannot loan a chunk");
    bench_fill(chunk, size, sequence);
    iox_pub_publish_chunk(publisher, chunk);
}

BENCH_INLINE void receive_chunk(size_t size, uint64_t sequence)
{
    const void *chunk;
    while (iox_sub_take_chunk(subscriber, &chunk) != ChunkReceiveResult_SUCCESS)
        bench_relax();
    bench_read(chunk, size, sequence);
    iox_sub_release_chunk(subscriber, chunk);
}

BENCH_TRANSPORT(iceoryx, send_chunk, receive_chunk, .contender = "iceoryx", .description = "iceoryx, polled",
                .service = &daemon_service, .open = open_ports, .close = close_ports)
