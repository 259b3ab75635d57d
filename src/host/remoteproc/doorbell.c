#include "host/remoteproc/doorbell.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

#include <yoke/wait.h>

#include "port/linux/rpmsg_node.h"

int doorbell_open(const char *folder, bool *announced, struct problem *problem)
{
    struct yoke_cause cause;
    uint32_t address;
    int result = yoke_rpmsg_node_find(folder, YOKE_DOORBELL_SERVICE, &address, &cause);
    *announced = result == YOKE_OK;
    if (*announced)
        result = yoke_rpmsg_node_open(folder, address, &cause);
    return result < 0 ? problem_set(problem, result, "%s", cause.text) : result;
}

static int failure(void)
{
    return errno == EAGAIN || errno == ENOMEM || errno == EINTR ? YOKE_ERROR_TIMEOUT : YOKE_ERROR_PEER_GONE;
}

int doorbell_send(int node, enum yoke_doorbell_kind kind, uint32_t member)
{
    struct yoke_wire_doorbell message = {.kind = kind, .members = {member}};
    return write(node, &message, sizeof message) < 0 ? failure() : YOKE_OK;
}

int doorbell_receive(int node, struct yoke_wire_doorbell *message)
{
    *message = (struct yoke_wire_doorbell){0};
    return read(node, message, sizeof *message) < 0 ? failure() : YOKE_OK;
}

int doorbell_dismiss(int node, yoke_time deadline, struct yoke_wire_doorbell *answer)
{
    bool is_sent = false;
    while (yoke_now() < deadline) {
        int result = is_sent ? doorbell_receive(node, answer) : doorbell_send(node, YOKE_DOORBELL_DISMISS, 0);
        if (result == YOKE_ERROR_PEER_GONE ||
            (result == YOKE_OK && is_sent && answer->kind == YOKE_DOORBELL_FREE))
            return result;
        is_sent |= result == YOKE_OK;
        if (result == YOKE_ERROR_TIMEOUT)
            poll(&(struct pollfd){.fd = node, .events = is_sent ? POLLIN : 0}, 1, DOORBELL_LOOK_MILLISECONDS);
    }
    return YOKE_ERROR_TIMEOUT;
}
