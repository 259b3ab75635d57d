/* Sending to a service and receiving from it. */
#include "service/linux/service.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <yoke/rpmsg.h>
#include <yoke/wait.h>

#include "base/wait.h"
#include "ipc/pace.h"
#include "port/linux/threads.h"

/* Past this, messages that nobody reads stay in their ring, and the core has to wait. */
#define HELD_MAX (1u << 17)
/* Kernels differ in whether a node tells that it can be written again. */
#define NODE_RETRY_MILLISECONDS 2u

struct services yoke_services;

static struct service *find(yoke_handle handle)
{
    struct service *service = &yoke_services.entries[yoke_handle_index(handle) % YOKE_SERVICES_MAX];
    return handle && service->handle == handle ? service : NULL;
}

static bool hold(struct service *service, const void *bytes, uint32_t size)
{
    struct held *held = yoke_services.held < HELD_MAX ? malloc(sizeof *held + size) : NULL;
    if (!held)
        return false;
    *held = (struct held){.size = size};
    memcpy(held->bytes, bytes, size);
    *(service->first ? &service->last->next : &service->first) = held;
    service->last = held;
    yoke_services.held++;
    return true;
}

static void drop_first(struct service *service)
{
    struct held *held = service->first;
    service->first = held->next;
    yoke_services.held--;
    free(held);
}

static void note_name(struct link *link, const struct rings_message *message)
{
    struct rpmsg_announcement name;
    if (message->size != sizeof name)
        return;
    memcpy(&name, message->data, sizeof name);
    name.name[sizeof name.name - 1] = '\0';
    uint32_t index = 0;
    while (index < link->name_count &&
           (link->names[index].address != name.address || strcmp(link->names[index].name, name.name) != 0))
        index++;
    if (!(name.withdrawn & 1)) {
        if (index == link->name_count && index < SERVICE_NAMES_MAX)
            link->names[link->name_count++] = name;
    } else if (index < link->name_count) {
        link->names[index] = link->names[--link->name_count];
        for (struct service *service = yoke_services.entries;
             service < yoke_services.entries + YOKE_SERVICES_MAX; service++) {
            if (service->link == link && service->peer == name.address)
                service->ended = YOKE_ERROR_PEER_GONE;
        }
    }
}

/* Sorts a link's messages until one for `reader`, which may be NULL, is next. That one stays in the ring.
 * What a core sent before it stopped still counts. */
static int sort_until(struct link *link, const struct service *reader, struct rings_message *message)
{
    int state = yoke_rings_state(&link->rings);
    for (uint32_t left = link->rings.buffers; left && !link->rings.broken; left--) {
        int result = yoke_rings_peek(&link->rings, message);
        if (result < 0)
            return result == YOKE_ERROR_TIMEOUT && state ? state : result;
        uint32_t index = (message->destination - YOKE_RPMSG_FIRST_DYNAMIC) % YOKE_SERVICES_MAX;
        struct service *service = &yoke_services.entries[index];
        bool is_known = service->link == link && service->address == message->destination;
        if (is_known && service == reader)
            return YOKE_OK;
        if (is_known && !hold(service, message->data, message->size))
            return state ? state : YOKE_ERROR_TIMEOUT;
        if (message->destination == YOKE_RPMSG_NAME_SERVICE)
            note_name(link, message);
        yoke_rings_consume(&link->rings, message);
    }
    return link->rings.broken ? link->rings.broken : YOKE_ERROR_TIMEOUT;
}

static void watch_link(struct link *link, uint32_t *channels)
{
    if (!channels)
        return;
    yoke_signal_watch(&yoke_local.self->general, channels); /* for the core's end */
    yoke_rings_want_kicks(&link->rings);
}

int yoke_services_drain(struct link *link, uint32_t *channels)
{
    struct rings_message message;
    watch_link(link, channels);
    return sort_until(link, NULL, &message);
}

static int node_error(void)
{
    if (errno == EAGAIN || errno == ENOMEM || errno == EINTR)
        return YOKE_ERROR_TIMEOUT;
    return errno == EMSGSIZE ? YOKE_ERROR_TOO_BIG : YOKE_ERROR_PEER_GONE;
}

/* A read that is too short would lose the rest, so each message is held first. */
static int read_node(struct service *service, uint32_t *channels)
{
    static struct held *spare; /* made before the read, which cannot be undone */
    if (!spare && !(spare = malloc(sizeof *spare + RPMSG_PAYLOAD_MAX)))
        return YOKE_ERROR_SYSTEM;
    ssize_t size = read(service->node, spare->bytes, RPMSG_PAYLOAD_MAX);
    if (size < 0) {
        int result = node_error();
        if (result == YOKE_ERROR_TIMEOUT && channels) {
            *channels = UINT32_MAX;
            return yoke_port_ring_when(service->node, POLLIN) < 0 ? YOKE_ERROR_SYSTEM : result;
        }
        return result;
    }
    if (!hold(service, spare->bytes, (uint32_t)size)) {
        *spare = (struct held){.size = (uint32_t)size};
        service->first = service->last = spare;
        yoke_services.held++;
        spare = NULL;
    }
    return YOKE_OK;
}

/* Finds the next message: the first held one, or else one in the ring. */
static int next_message(struct service *service, struct rings_message *message, uint32_t *channels)
{
    int result = service->ended;
    if (!service->first && !result && service->link) {
        watch_link(service->link, channels);
        result = sort_until(service->link, service, message);
        return result == YOKE_ERROR_TIMEOUT && service->ended ? service->ended : result;
    }
    if (!service->first && !result)
        result = read_node(service, channels);
    if (!service->first)
        return result;
    *message = (struct rings_message){.data = service->first->bytes, .size = service->first->size};
    return YOKE_OK;
}

static int ready(yoke_handle handle, uint32_t *channels)
{
    struct rings_message message;
    yoke_port_key key = services_lock();
    struct service *service = find(handle);
    int result = service ? next_message(service, &message, channels) : YOKE_ERROR_BAD_HANDLE;
    services_unlock(key);
    return result == YOKE_ERROR_PEER_GONE ? YOKE_OK : result;
}

struct transfer {
    yoke_handle handle;
    void *bytes;
    size_t size;
    bool must_retry; /* no wake-up is sure to come */
    bool will_spin;
};

static int try_receive(void *context, uint32_t *channels)
{
    const struct transfer *transfer = context;
    struct rings_message message = {0};
    yoke_port_key key = services_lock();
    struct service *service = find(transfer->handle);
    int result = service ? next_message(service, &message, channels) : YOKE_ERROR_BAD_HANDLE;
    if (result == YOKE_OK && message.size > transfer->size)
        result = YOKE_ERROR_TOO_BIG;
    if (result == YOKE_OK) {
        if (message.size)
            memcpy(transfer->bytes, message.data, message.size);
        result = (int)message.size;
        if (service->first)
            drop_first(service);
        else
            yoke_rings_consume(&service->link->rings, &message);
    }
    services_unlock(key);
    if (result >= 0)
        pace_received(
            (struct pace_lines){&yoke_services, &yoke_services, NULL, 0}); /* there is nothing to guess */
    else
        pace_found_empty(transfer->will_spin && !channels);
    return result;
}

int yoke_service_receive(yoke_handle service, void *buffer, size_t capacity, yoke_time deadline)
{
    if (!buffer && capacity)
        return YOKE_ERROR_ARGUMENT;
    struct transfer transfer = {service, buffer, capacity, false,
                                deadline != YOKE_NO_WAIT && yoke_may_spin()};
    /* The wait's first look is then the one that pacing aims at the answer. */
    int result = transfer.will_spin ? try_receive(&transfer, NULL) : YOKE_ERROR_TIMEOUT;
    return result != YOKE_ERROR_TIMEOUT ? result : yoke_wait_for(try_receive, &transfer, NULL, deadline);
}

static int send_on_link(struct service *service, const struct transfer *transfer, uint32_t *channels)
{
    struct rings *rings = &service->link->rings;
    watch_link(service->link, channels);
    int result = yoke_rings_state(rings);
    if (result == YOKE_OK)
        result = yoke_rings_send(rings, service->address, service->peer, transfer->bytes,
                                 (uint32_t)transfer->size);
    /* The core may be unable to go on until its own messages are taken. */
    return result == YOKE_ERROR_TIMEOUT ? yoke_services_drain(service->link, NULL) : result;
}

/* Through a copy, since the kernel cannot read a board's regions at every alignment either. */
static int write_node(const struct service *service, const struct transfer *transfer)
{
    char copy[YOKE_SERVICE_MESSAGE_MAX];
    if (transfer->size)
        memcpy(copy, transfer->bytes, transfer->size);
    return write(service->node, copy, transfer->size) < 0 ? node_error() : YOKE_OK;
}

static int try_send(void *context, uint32_t *channels)
{
    struct transfer *transfer = context;
    yoke_port_key key = services_lock();
    struct service *service = find(transfer->handle);
    int result = service ? service->ended : YOKE_ERROR_BAD_HANDLE;
    if (result == YOKE_OK)
        result = service->link ? send_on_link(service, transfer, channels) : write_node(service, transfer);
    transfer->must_retry = service && !service->link;
    services_unlock(key);
    return result;
}

int yoke_service_send(yoke_handle service, const void *data, size_t size, yoke_time deadline)
{
    if (!data && size)
        return YOKE_ERROR_ARGUMENT;
    if (size > YOKE_SERVICE_MESSAGE_MAX)
        return YOKE_ERROR_TOO_BIG;
    struct transfer transfer = {service, (void *)data, size, false, false};
    int result = try_send(&transfer, NULL);
    while (result == YOKE_ERROR_TIMEOUT && !yoke_expired(deadline)) {
        yoke_time retry = transfer.must_retry ? yoke_after_ms(NODE_RETRY_MILLISECONDS) : YOKE_FOREVER;
        result = yoke_wait_for(try_send, &transfer, NULL, retry < deadline ? retry : deadline);
    }
    return result;
}

static void close_entry(struct service *service)
{
    while (service->first)
        drop_first(service);
    if (!service->link)
        close(service->node);
    *service = (struct service){.opens = service->opens};
}

int yoke_service_close(yoke_handle service)
{
    yoke_port_key key = services_lock();
    struct service *entry = find(service);
    if (entry)
        close_entry(entry);
    services_unlock(key);
    if (entry)
        yoke_port_ring(yoke_local.member, UINT32_MAX);
    return entry ? YOKE_OK : YOKE_ERROR_BAD_HANDLE;
}

int yoke_services_add(struct link *link, int node, uint32_t peer, yoke_handle *handle)
{
    for (uint32_t index = 0; index < YOKE_SERVICES_MAX; index++) {
        struct service *service = &yoke_services.entries[index];
        if (service->handle)
            continue;
        /* A new address each time, so that a late answer to a closed endpoint reaches nobody. */
        uint32_t opens = service->opens + 1;
        *handle = (uint32_t)YOKE_KIND_SERVICE << 28 | (opens & 0xFFFu) << 16 | index;
        *service = (struct service){
            .handle = *handle,
            .opens = opens,
            .link = link,
            .node = node,
            .address = YOKE_RPMSG_FIRST_DYNAMIC + service->opens % (1u << 20) * YOKE_SERVICES_MAX + index,
            .peer = peer,
        };
        return YOKE_OK;
    }
    return YOKE_ERROR_LIMIT;
}

static void end(void)
{
    for (uint32_t index = 0; index < YOKE_SERVICES_MAX; index++) {
        if (yoke_services.entries[index].handle)
            close_entry(&yoke_services.entries[index]);
    }
    for (uint32_t core = 0; core < YOKE_CORES_MAX; core++)
        free(yoke_services.links[core]);
}

void yoke_services_begin(void)
{
    static const struct yoke_module module = {&yoke_services, sizeof yoke_services, ready, end};
    yoke_local.modules[YOKE_KIND_SERVICE] = &module;
}
