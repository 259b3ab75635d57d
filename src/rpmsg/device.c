/* Endpoints, their messages and the name service. */
#include "rpmsg/ring.h"

void yoke_rpmsg_init(yoke_rpmsg_device *device, const yoke_rpmsg_port *port)
{
    device->port = port;
    device->endpoints = NULL;
    device->state = YOKE_ERROR_PEER_GONE;
    device->session = 0;
    device->dropped = 0;
    device->rings[RPMSG_TO_HOST].flags = RPMSG_DESCRIPTOR_WRITABLE;
    device->rings[RPMSG_FROM_HOST].flags = 0;
}

static volatile struct rpmsg_header *header_of(const yoke_rpmsg_buffer *buffer)
{
    return (volatile struct rpmsg_header *)buffer->data - 1;
}

static yoke_rpmsg_endpoint *endpoint_at(const yoke_rpmsg_device *device, uint32_t address)
{
    yoke_rpmsg_endpoint *endpoint = device->endpoints;
    while (endpoint && endpoint->address != address)
        endpoint = endpoint->next;
    return endpoint;
}

/* Sending. */

static int claim(yoke_rpmsg_device *device, yoke_rpmsg_buffer *buffer, size_t size)
{
    struct yoke_rpmsg_ring *ring = &device->rings[RPMSG_TO_HOST];
    uintptr_t key = rpmsg_lock(device->port);
    int result = peek(device, ring, buffer);
    if (!result && size > buffer->size)
        result = YOKE_ERROR_TOO_BIG;
    if (!result)
        ring->taken++;
    rpmsg_unlock(device->port, key);
    return result;
}

int yoke_rpmsg_claim(yoke_rpmsg_device *device, yoke_rpmsg_buffer *buffer)
{
    return claim(device, buffer, 0);
}

/* Gives a buffer to the host: with a message in it, or back if there is no `sender`. */
static int hand_over(const yoke_rpmsg_endpoint *sender, uint32_t destination, yoke_rpmsg_buffer *buffer,
                     uint32_t size, yoke_rpmsg_device *device)
{
    struct yoke_rpmsg_ring *ring = &device->rings[sender ? RPMSG_TO_HOST : RPMSG_FROM_HOST];
    uintptr_t key = rpmsg_lock(device->port);
    int result = check_buffer(device, ring, buffer);
    if (!result && sender) {
        volatile struct rpmsg_header *header = header_of(buffer);
        header->source = sender->address;
        header->destination = destination;
        header->reserved = 0;
        header->size_and_flags = size;
        buffer->length = (uint32_t)sizeof *header + size;
        rpmsg_write_back(device->port, header, buffer->length);
    }
    if (!result)
        give_back(device, ring, buffer);
    rpmsg_unlock(device->port, key);
    return result;
}

int yoke_rpmsg_submit(yoke_rpmsg_endpoint *endpoint, uint32_t destination, yoke_rpmsg_buffer *buffer,
                      size_t size)
{
    if (destination == YOKE_RPMSG_ANY)
        return YOKE_ERROR_ARGUMENT;
    if (size > buffer->size)
        return YOKE_ERROR_TOO_BIG;
    return hand_over(endpoint, destination, buffer, (uint32_t)size, endpoint->device);
}

int yoke_rpmsg_send(yoke_rpmsg_endpoint *endpoint, uint32_t destination, const void *data, size_t size)
{
    yoke_rpmsg_buffer buffer;
    int result = destination == YOKE_RPMSG_ANY ? YOKE_ERROR_ARGUMENT : claim(endpoint->device, &buffer, size);
    if (result)
        return result;
    rpmsg_fill(buffer.data, data, size);
    return yoke_rpmsg_submit(endpoint, destination, &buffer, size);
}

/* The name service. */

static int announce(yoke_rpmsg_endpoint *endpoint, bool withdrawn)
{
    struct rpmsg_announcement announcement;
    const char *name = endpoint->name;
    for (size_t i = 0; i < sizeof announcement.name; i++) {
        announcement.name[i] = *name;
        name += *name != '\0';
    }
    announcement.address = endpoint->address;
    announcement.withdrawn = withdrawn;
    int result = yoke_rpmsg_send(endpoint, YOKE_RPMSG_NAME_SERVICE, &announcement, sizeof announcement);
    if (!result)
        endpoint->announced = !withdrawn;
    return result;
}

int yoke_rpmsg_open(yoke_rpmsg_device *device, yoke_rpmsg_endpoint *endpoint, const char *name,
                    uint32_t address, yoke_rpmsg_callback *callback)
{
    if (!callback)
        return YOKE_ERROR_ARGUMENT;
    for (size_t i = 0; name && name[i]; i++) {
        if (i == YOKE_RPMSG_NAME_BYTES - 1)
            return YOKE_ERROR_TOO_BIG;
    }
    uintptr_t key = rpmsg_lock(device->port);
    if (address == YOKE_RPMSG_ANY) {
        for (address = YOKE_RPMSG_FIRST_DYNAMIC; endpoint_at(device, address);)
            address++;
    }
    yoke_rpmsg_endpoint **last = &device->endpoints;
    while (*last && *last != endpoint && (*last)->address != address)
        last = &(*last)->next;
    int result = *last ? YOKE_ERROR_EXISTS : YOKE_OK;
    if (!result) {
        endpoint->next = NULL;
        endpoint->device = device;
        endpoint->name = name;
        endpoint->callback = callback;
        endpoint->address = address;
        endpoint->peer = YOKE_RPMSG_ANY;
        endpoint->announced = false;
        *last = endpoint;
    }
    rpmsg_unlock(device->port, key);
    return result;
}

int yoke_rpmsg_close(yoke_rpmsg_endpoint *endpoint)
{
    yoke_rpmsg_device *device = endpoint->device;
    /* Any other failure means that no host is left who knows the name. */
    if (endpoint->announced && announce(endpoint, true) == YOKE_ERROR_TIMEOUT)
        return YOKE_ERROR_TIMEOUT;
    uintptr_t key = rpmsg_lock(device->port);
    yoke_rpmsg_endpoint **link = &device->endpoints;
    while (*link && *link != endpoint)
        link = &(*link)->next;
    int result = *link ? YOKE_OK : YOKE_ERROR_NOT_FOUND;
    if (!result)
        *link = endpoint->next;
    rpmsg_unlock(device->port, key);
    return result;
}

/* Receiving. */

int yoke_rpmsg_release(yoke_rpmsg_device *device, yoke_rpmsg_buffer *message)
{
    return hand_over(NULL, 0, message, 0, device);
}

/* Returns 0 if the device is in session. A name that finds no buffer waits for the next poll. */
static int keep_up_with_host(yoke_rpmsg_device *device)
{
    uintptr_t key = rpmsg_lock(device->port);
    int result = check_host(device);
    bool is_new = result == YOKE_ERROR_PEER_GONE;
    if (is_new)
        result = meet_host(device);
    rpmsg_unlock(device->port, key);

    /* An open beside this only adds to the list's end. */
    for (yoke_rpmsg_endpoint *endpoint = device->endpoints; endpoint; endpoint = endpoint->next) {
        if (is_new) {
            endpoint->peer = YOKE_RPMSG_ANY;
            endpoint->announced = false;
        }
        if (!result && device->announces && endpoint->name && !endpoint->announced)
            announce(endpoint, false);
    }
    return result;
}

/* Takes a message and finds its endpoint, which may be NULL. */
static int take(yoke_rpmsg_device *device, yoke_rpmsg_buffer *message, yoke_rpmsg_endpoint **endpoint)
{
    struct yoke_rpmsg_ring *ring = &device->rings[RPMSG_FROM_HOST];
    int result = peek(device, ring, message);
    if (result)
        return result;
    volatile struct rpmsg_header *header = header_of(message);
    rpmsg_invalidate(device->port, header, message->length);
    uint32_t size = header->size_and_flags & RPMSG_PAYLOAD_MAX;
    if (size > message->size)
        return device->state = YOKE_ERROR_CORRUPT;
    ring->taken++;
    message->size = size;
    message->source = header->source;
    *endpoint = endpoint_at(device, header->destination);
    if (*endpoint)
        (*endpoint)->peer = message->source;
    else
        device->dropped++;
    return YOKE_OK;
}

int yoke_rpmsg_poll(yoke_rpmsg_device *device)
{
    int result = keep_up_with_host(device);
    if (result)
        return result;
    yoke_rpmsg_buffer message;
    yoke_rpmsg_endpoint *endpoint = NULL;
    uintptr_t key = rpmsg_lock(device->port);
    result = take(device, &message, &endpoint);
    rpmsg_unlock(device->port, key);
    if (!result && (!endpoint || endpoint->callback(endpoint, &message) == YOKE_RPMSG_DONE))
        yoke_rpmsg_release(device, &message);
    return result;
}

int yoke_rpmsg_want_kicks(yoke_rpmsg_device *device, bool wanted)
{
    const yoke_rpmsg_port *port = device->port;
    uintptr_t key = rpmsg_lock(port);
    int result = check_host(device);
    if (!result) {
        write_half(port, device->rings[RPMSG_TO_HOST].used, !wanted);
        write_half(port, device->rings[RPMSG_FROM_HOST].used, !wanted);
    }
    __atomic_thread_fence(__ATOMIC_SEQ_CST); /* the flags before the next look at the host's index */
    rpmsg_unlock(port, key);
    return result;
}
