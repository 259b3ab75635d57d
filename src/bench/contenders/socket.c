/* A pair of Unix sockets. */
#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

#include "bench/messaging.h"

static int pair[2], own, flags;
static _Alignas(BENCH_APART) char outgoing[BENCH_LARGE], incoming[BENCH_LARGE];

static void create_pair(void)
{
    bench_system(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, pair), "create a socket pair");
}

static void close_pair(void)
{
    close(pair[0]);
    close(pair[1]);
}

static void open_socket(struct bench_side *side)
{
    own = pair[side->index];
    flags = side->scenario->asleep ? 0 : MSG_DONTWAIT;
}

static bool must_retry(ssize_t result)
{
    if (result < 0 && (errno == EAGAIN || errno == EINTR))
        return true;
    bench_system(result, "use a socket");
    return false;
}

BENCH_INLINE void send_packet(size_t size, uint64_t sequence)
{
    bench_fill(outgoing, size, sequence);
    while (must_retry(send(own, outgoing, size, flags)))
        bench_relax();
}

BENCH_INLINE void receive_packet(size_t size, uint64_t sequence)
{
    while (must_retry(recv(own, incoming, size, flags)))
        bench_relax();
    bench_read(incoming, size, sequence);
}

#define SOCKET .contender = "socket", .prepare = create_pair, .release = close_pair, .open = open_socket
BENCH_TRANSPORT(socket, send_packet, receive_packet, SOCKET, .description = "Unix socket, polled")
BENCH_ROW(.scenario = "asleep", .run = socket_laps, SOCKET, .description = "Unix socket, blocking")
