#include "port/linux/link.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <yoke/error.h>

#include "port/linux/protocol.h"

/* An attempt fails for no lasting reason only while another supervisor starts or ends. */
enum {
    ATTEMPTS = 200,
    PAUSE_STEP_MICROSECONDS = 100
};

/* Changes only in attach and detach, while no other thread is inside Yoke. */
static struct {
    struct yoke_address address;
    int socket;
} attached = {.socket = -1};

static int join(int socket, struct yoke_link *link, struct yoke_cause *cause)
{
    char *core = getenv("YOKE_CORE");
    if (!core || !*core)
        core = "HOST";
    int descriptors[YOKE_PROTOCOL_DESCRIPTORS_MAX];
    struct yoke_packet request = {.header = {.kind = YOKE_REQUEST_JOIN, .core = YOKE_PROTOCOL_BY_NAME},
                                  .data = core,
                                  .data_size = strnlen(core, YOKE_NAME_MAX)};
    struct yoke_packet reply = {.descriptors = descriptors,
                                .descriptor_count = YOKE_PROTOCOL_DESCRIPTORS_MAX};
    int member = yoke_protocol_ask(socket, &request, &reply, -1, cause);
    if (member < 0)
        return member;
    bool has_device = reply.descriptor_count == reply.header.value + 2;
    if (reply.header.value > YOKE_WIRE_MEMBERS_MAX ||
        (!has_device && reply.descriptor_count != reply.header.value + 1)) {
        while (reply.descriptor_count)
            close(descriptors[--reply.descriptor_count]);
        return yoke_protocol_fail(cause, YOKE_ERROR_SUPERVISOR, "the supervisor's answer is incomplete");
    }
    *link = (struct yoke_link){.socket = socket,
                               .memory = descriptors[0],
                               .has_device = has_device,
                               .device = descriptors[reply.descriptor_count - 1],
                               .member = (uint32_t)member,
                               .members = (uint32_t)reply.header.value};
    memcpy(link->doorbells, descriptors + 1, link->members * sizeof(int));
    return 0;
}

/* Fails with YOKE_ERROR_EXISTS if another attempt is called for. */
static int attempt(const char *system, struct yoke_link *link, struct yoke_cause *cause)
{
    yoke_protocol_address(system, &attached.address);
    int socket = yoke_protocol_connect(&attached.address, cause);
    bool launched = socket == YOKE_ERROR_NOT_FOUND;
    if (launched && system[0] == '@')
        return yoke_protocol_fail(cause, YOKE_ERROR_SUPERVISOR, "the supervisor has ended");
    if (launched)
        socket = yoke_protocol_launch(system, cause);
    if (socket < 0)
        return socket;
    int result = join(socket, link, cause);
    if (result < 0)
        close(socket);
    if (result != YOKE_ERROR_PEER_GONE)
        return result;
    if (launched)
        return yoke_protocol_fail(cause, YOKE_ERROR_SUPERVISOR, "the supervisor ended as it was starting");
    return YOKE_ERROR_EXISTS;
}

int yoke_link_open(struct yoke_link *link)
{
    struct yoke_cause cause;
    int result = YOKE_ERROR_EXISTS;
    for (unsigned count = 0; result == YOKE_ERROR_EXISTS && count < ATTEMPTS; count++) {
        if (count > 1)
            usleep(count * PAUSE_STEP_MICROSECONDS);
        result = attempt(yoke_protocol_default_system(), link, &cause);
    }
    if (result == 0) {
        attached.socket = link->socket;
        return 0;
    }
    fprintf(stderr, "yoke: cannot attach: %s\n", cause.text);
    return result == YOKE_ERROR_EXISTS ? YOKE_ERROR_SUPERVISOR : result;
}

void yoke_link_close(struct yoke_link *link, bool leave)
{
    if (leave) {
        /* If the supervisor is gone, there is nothing left to release. */
        struct yoke_packet request = {.header.kind = YOKE_REQUEST_LEAVE}, reply = {0};
        struct yoke_cause ignored;
        yoke_protocol_ask(link->socket, &request, &reply, -1, &ignored);
    }
    attached.socket = -1;
    close(link->socket);
    close(link->memory);
    if (link->has_device)
        close(link->device);
    for (uint32_t member = 0; member < link->members; member++)
        close(link->doorbells[member]);
}

int yoke_link_connect(struct yoke_cause *cause)
{
    if (attached.socket < 0)
        return yoke_protocol_fail(cause, YOKE_ERROR_NOT_ATTACHED, "call yoke_attach() first");
    int socket = yoke_protocol_connect(&attached.address, cause);
    /* A later supervisor of the same system has the same address, but is not ours. */
    bool gone = poll(&(struct pollfd){.fd = attached.socket, .events = POLLIN}, 1, 0) > 0;
    if (!gone && socket != YOKE_ERROR_NOT_FOUND)
        return socket;
    if (socket >= 0)
        close(socket);
    return yoke_protocol_fail(cause, YOKE_ERROR_SUPERVISOR, "the supervisor has ended");
}
