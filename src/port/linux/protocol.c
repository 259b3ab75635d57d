#include "port/linux/protocol.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <yoke/error.h>

#include "port/port.h"

union descriptor_space {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(YOKE_PROTOCOL_DESCRIPTORS_MAX * sizeof(int))];
};

int yoke_protocol_fail(struct yoke_cause *cause, int error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause->text, sizeof cause->text, format, arguments);
    va_end(arguments);
    return error;
}

const char *yoke_protocol_default_system(void)
{
    const char *variable = getenv("YOKE_SYSTEM");
    return variable && *variable ? variable : "yoke.yaml";
}

/* FNV-1a. */
static uint64_t hash_text(uint64_t hash, const char *text)
{
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * UINT64_C(0x100000001B3);
    return hash;
}

static uint64_t hash_system(const char *system)
{
    const uint64_t start = UINT64_C(0xCBF29CE484222325);
    if (system[0] == '@')
        return hash_text(start, system);
    char real[PATH_MAX], folder[PATH_MAX];
    if (realpath(system, real))
        return hash_text(start, real);
    const char *slash = strrchr(system, '/');
    const char *file = slash ? slash + 1 : system;
    snprintf(folder, sizeof folder, "%.*s.", (int)(file - system), system);
    if (!realpath(folder, real))
        return hash_text(start, system);
    return hash_text(hash_text(hash_text(start, real), real[1] ? "/" : ""), file);
}

void yoke_protocol_address(const char *system, struct yoke_address *address)
{
    *address = (struct yoke_address){.name.sun_family = AF_UNIX};
    int length = snprintf(address->name.sun_path + 1, sizeof address->name.sun_path - 1,
                          "yoke/%u/%016" PRIx64, geteuid(), hash_system(system));
    address->size = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + (size_t)length);
}

pid_t yoke_protocol_peer(int socket)
{
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid() ? peer.pid
                                                                                                   : -1;
}

int yoke_protocol_connect(const struct yoke_address *address, struct yoke_cause *cause)
{
    int connection = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (connection < 0)
        return yoke_protocol_fail(cause, YOKE_ERROR_SYSTEM, "cannot make a socket: %s", strerror(errno));
    int result = connection;
    if (connect(connection, (const struct sockaddr *)&address->name, address->size) != 0)
        result = errno == ECONNREFUSED
                     ? yoke_protocol_fail(cause, YOKE_ERROR_NOT_FOUND, "the system is not running")
                     : yoke_protocol_fail(cause, YOKE_ERROR_SUPERVISOR, "cannot reach the supervisor: %s",
                                          strerror(errno));
    else if (yoke_protocol_peer(connection) < 0)
        result = yoke_protocol_fail(cause, YOKE_ERROR_SUPERVISOR,
                                    "another user's process holds this system's socket, @%s",
                                    address->name.sun_path + 1);
    if (result < 0)
        close(connection);
    return result;
}

bool yoke_protocol_send(int socket, struct yoke_packet *packet)
{
    packet->header.version = YOKE_PROTOCOL_VERSION;
    struct iovec parts[] = {{&packet->header, sizeof packet->header}, {packet->data, packet->data_size}};
    struct msghdr message = {.msg_iov = parts, .msg_iovlen = 2};
    union descriptor_space space = {0};
    if (packet->descriptor_count) {
        size_t size = packet->descriptor_count * sizeof(int);
        message.msg_control = &space;
        message.msg_controllen = CMSG_SPACE(size);
        space.header.cmsg_len = CMSG_LEN(size);
        space.header.cmsg_level = SOL_SOCKET;
        space.header.cmsg_type = SCM_RIGHTS;
        memcpy(space.bytes + CMSG_LEN(0), packet->descriptors, size);
    }
    return sendmsg(socket, &message, MSG_NOSIGNAL | MSG_DONTWAIT) >= 0;
}

bool yoke_protocol_receive(int socket, struct yoke_packet *packet)
{
    packet->header = (struct yoke_header){0};
    struct iovec parts[] = {{&packet->header, sizeof packet->header}, {packet->data, packet->data_size}};
    union descriptor_space space = {0};
    /* Linux closes the descriptors that exceed this exact room. */
    struct msghdr message = {.msg_iov = parts,
                             .msg_iovlen = 2,
                             .msg_control = &space,
                             .msg_controllen = CMSG_LEN(packet->descriptor_count * sizeof(int))};
    ssize_t size = recvmsg(socket, &message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
    /* A peer that closed without reading our request causes one such error, in front of what it sent. */
    if (size < 0 && errno == ECONNRESET)
        size = recvmsg(socket, &message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
    if (size == 0)
        errno = EPIPE;
    if (size <= 0)
        return false;

    packet->data_size = (size_t)size > sizeof packet->header ? (size_t)size - sizeof packet->header : 0;
    bool has_descriptors = message.msg_controllen && space.header.cmsg_type == SCM_RIGHTS;
    packet->descriptor_count = has_descriptors ? (space.header.cmsg_len - CMSG_LEN(0)) / sizeof(int) : 0;
    if (packet->descriptor_count)
        memcpy(packet->descriptors, space.bytes + CMSG_LEN(0), packet->descriptor_count * sizeof(int));
    if (!(message.msg_flags & (MSG_TRUNC | MSG_CTRUNC)))
        return true;
    while (packet->descriptor_count)
        close(packet->descriptors[--packet->descriptor_count]);
    errno = message.msg_flags & MSG_TRUNC ? EMSGSIZE : EMFILE;
    return false;
}

static bool await_packet(int socket, int seconds)
{
    yoke_time deadline = yoke_port_now() + (yoke_time)seconds * 1000000000u;
    for (;;) {
        yoke_time now = yoke_port_now();
        int milliseconds = seconds < 0 ? -1 : now < deadline ? (int)((deadline - now) / 1000000u) : 0;
        int ready = poll(&(struct pollfd){.fd = socket, .events = POLLIN}, 1, milliseconds);
        if (ready >= 0 || errno != EINTR)
            return ready > 0;
    }
}

static int await_into(int socket, struct yoke_packet *reply, int seconds, struct yoke_cause *cause)
{
    if (!await_packet(socket, seconds))
        return yoke_protocol_fail(cause, YOKE_ERROR_TIMEOUT,
                                  "the supervisor does not answer; is it suspended?");
    if (!yoke_protocol_receive(socket, reply))
        return errno == EPIPE
                   ? yoke_protocol_fail(cause, YOKE_ERROR_PEER_GONE, "the supervisor has ended")
                   : yoke_protocol_fail(cause, YOKE_ERROR_SYSTEM,
                                        "cannot receive the supervisor's answer: %s", strerror(errno));
    uint32_t ours = YOKE_PROTOCOL_VERSION, theirs = reply->header.version;
    if (theirs != ours)
        return yoke_protocol_fail(
            cause, YOKE_ERROR_VERSION,
            "this program uses wire version %u.%u and the supervisor %u.%u; build and run "
            "with the same release of Yoke",
            ours >> 8, ours & 255u, theirs >> 8, theirs & 255u);
    if (reply->header.result < 0)
        yoke_protocol_fail(cause, 0, "%.*s", (int)reply->data_size, (const char *)reply->data);
    return reply->header.result;
}

int yoke_protocol_await(int socket, struct yoke_packet *reply, int seconds, struct yoke_cause *cause)
{
    /* The cause of a failure needs room, and must not land in the caller's buffer. */
    struct yoke_packet received = *reply;
    received.data_size += sizeof cause->text;
    received.data = malloc(received.data_size);
    if (!received.data)
        return yoke_protocol_fail(cause, YOKE_ERROR_SYSTEM, "out of memory");
    int result = await_into(socket, &received, seconds, cause);
    if (result >= 0) {
        reply->header = received.header;
        reply->descriptor_count = received.descriptor_count;
        if (received.data_size < reply->data_size)
            reply->data_size = received.data_size;
        if (reply->data_size)
            memcpy(reply->data, received.data, reply->data_size);
    }
    free(received.data);
    return result;
}

int yoke_protocol_ask(int socket, struct yoke_packet *request, struct yoke_packet *reply, int seconds,
                      struct yoke_cause *cause)
{
    /* A supervisor that has hung up may have said why. */
    if (!yoke_protocol_send(socket, request) && errno != EPIPE && errno != ECONNRESET)
        return yoke_protocol_fail(cause, YOKE_ERROR_SYSTEM, "cannot send to the supervisor: %s",
                                  strerror(errno));
    return yoke_protocol_await(socket, reply, seconds, cause);
}
