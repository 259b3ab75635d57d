/* The device's end of the two rings, as part of device.c: apart they would take more code. Each value of the
 * host's is read once and checked. Callers hold the port's lock. */
#ifndef YOKE_RPMSG_RING_H
#define YOKE_RPMSG_RING_H

#include "rpmsg/port_calls.h"
#include "rpmsg/wire.h"

/* Nothing on the wire tells one boot of the host from the next, and a reset can be over between two polls.
 * But each host zeroes the rings, the one from the host last. So the device leaves a mark in that one, in the
 * field that nobody else uses. */
#define MARK 0x6B59u

static uint32_t read_half(const yoke_rpmsg_port *port, const volatile uint16_t *field)
{
    rpmsg_invalidate(port, field, sizeof *field);
    return *field;
}

static void write_half(const yoke_rpmsg_port *port, volatile uint16_t *field, uint16_t value)
{
    *field = value;
    rpmsg_write_back(port, field, sizeof *field);
}

static bool host_is_ready(const yoke_rpmsg_port *port)
{
    rpmsg_invalidate(port, &port->vdev->status, 1);
    return port->vdev->status & YOKE_VDEV_DRIVER_OK;
}

/* NULL unless all the bytes lie in one window. `is_own` says that the address is this core's already. */
static char *translate(const yoke_rpmsg_port *port, uint32_t address, uint32_t size, bool is_own)
{
    const yoke_rpmsg_window *window = port->windows;
    for (size_t left = port->window_count; left; left--, window++) {
        uintptr_t offset = address - (is_own ? (uintptr_t)window->base : window->physical);
        if (offset < window->size && size <= window->size - offset)
            return (char *)window->base + offset;
    }
    return NULL;
}

static int set_up_ring(const yoke_rpmsg_port *port, struct yoke_rpmsg_ring *ring,
                       const volatile yoke_resource_ring *record)
{
    uint32_t address = record->address;
    uint32_t alignment = record->alignment;
    uint32_t slots = record->slots;
    if (!rpmsg_ring_is_sound(address, slots, alignment))
        return YOKE_ERROR_CORRUPT;
    /* Writing back the used part would undo the host's stores to the same line. */
    if (alignment < port->line)
        return YOKE_ERROR_UNSUPPORTED;

    /* Linux gives the core's address if its platform driver knows that, and else the physical one. */
    uint32_t used_offset = rpmsg_used_offset(address, slots, alignment);
    uint32_t size = used_offset + rpmsg_used_size(slots);
    char *base = translate(port, address, size, true);
    if (!base)
        base = translate(port, address, size, false);
    if (!base)
        return YOKE_ERROR_CORRUPT;

    volatile struct rpmsg_used *used = (volatile void *)(base + used_offset);
    rpmsg_invalidate(port, used, rpmsg_used_size(slots)); /* the cache may hold the last session's */
    ring->descriptors = base;
    ring->available = base + rpmsg_available_offset(slots);
    ring->used = used;
    ring->notify_id = record->notify_id;
    ring->slots = (uint16_t)slots;
    /* Zero, unless this core has restarted behind the host's back. */
    ring->taken = ring->returned = ring->offered = used->index;
    return YOKE_OK;
}

/* Ends the session if its host has reset or gone. Returns the device's state: 0 while it is in session. */
static int check_host(yoke_rpmsg_device *device)
{
    const yoke_rpmsg_port *port = device->port;
    if (device->state != YOKE_ERROR_PEER_GONE &&
        (!host_is_ready(port) || read_half(port, device->mark) != MARK))
        device->state = YOKE_ERROR_PEER_GONE;
    return device->state;
}

/* Begins a session if a host is ready. Returns 0, or why there is none. */
static int meet_host(yoke_rpmsg_device *device)
{
    const yoke_rpmsg_port *port = device->port;
    volatile yoke_resource_vdev *vdev = port->vdev;
    if (!host_is_ready(port))
        return YOKE_ERROR_PEER_GONE;
    __atomic_thread_fence(__ATOMIC_ACQUIRE); /* the status before what the host wrote ahead of it */
    rpmsg_invalidate(port, vdev, sizeof *vdev);
    int result = set_up_ring(port, &device->rings[RPMSG_TO_HOST], &vdev->rings[RPMSG_TO_HOST]);
    if (!result)
        result = set_up_ring(port, &device->rings[RPMSG_FROM_HOST], &vdev->rings[RPMSG_FROM_HOST]);
    if (result)
        return result;
    const struct yoke_rpmsg_ring *last = &device->rings[RPMSG_FROM_HOST];
    device->mark = (volatile uint16_t *)&((volatile struct rpmsg_used *)last->used)->entries[last->slots];
    write_half(port, device->mark, MARK);
    device->announces = vdev->offered_features & vdev->accepted_features & YOKE_VDEV_NAME_SERVICE;
    device->session++;
    return device->state = YOKE_OK;
}

/* Describes the next buffer that the host offers, which stays in the ring until `taken` is advanced. `data`
 * is past the header. Fails with YOKE_ERROR_TIMEOUT if there is none. */
static int peek(yoke_rpmsg_device *device, struct yoke_rpmsg_ring *ring, yoke_rpmsg_buffer *buffer)
{
    const yoke_rpmsg_port *port = device->port;
    const volatile struct rpmsg_available *available = ring->available;
    int result = check_host(device);
    if (result)
        return result;
    if (ring->taken == ring->offered) {
        uint16_t index = (uint16_t)read_half(port, &available->index);
        if (index == ring->taken)
            return YOKE_ERROR_TIMEOUT;
        if ((uint16_t)(index - ring->taken) + (uint16_t)(ring->taken - ring->returned) > ring->slots)
            return device->state = YOKE_ERROR_CORRUPT;
        ring->offered = index;
        __atomic_thread_fence(__ATOMIC_ACQUIRE); /* the index before the entries that it covers */
    }

    uint32_t number = read_half(port, &available->descriptors[ring->taken & (ring->slots - 1u)]);
    if (number >= ring->slots)
        return device->state = YOKE_ERROR_CORRUPT;
    const volatile struct rpmsg_descriptor *descriptor = ring->descriptors;
    descriptor += number;
    rpmsg_invalidate(port, descriptor, sizeof *descriptor);
    uint32_t length = descriptor->length;
    char *header = translate(port, descriptor->address_low, length, false);
    if (!header || descriptor->address_high || (uintptr_t)header % 4 ||
        length < sizeof(struct rpmsg_header) || descriptor->flags != ring->flags)
        return device->state = YOKE_ERROR_CORRUPT;

    uint32_t room = length - (uint32_t)sizeof(struct rpmsg_header);
    buffer->data = header + sizeof(struct rpmsg_header);
    buffer->size = room < RPMSG_PAYLOAD_MAX ? room : RPMSG_PAYLOAD_MAX;
    buffer->length = length;
    buffer->descriptor = (uint16_t)number;
    buffer->session = device->session;
    return YOKE_OK;
}

/* Whether a buffer may be given back: 0 or an error. */
static int check_buffer(yoke_rpmsg_device *device, const struct yoke_rpmsg_ring *ring,
                        const yoke_rpmsg_buffer *buffer)
{
    int result = check_host(device);
    if (result)
        return result;
    if (buffer->session != device->session)
        return YOKE_ERROR_PEER_GONE;
    return buffer->data && ring->returned != ring->taken ? YOKE_OK : YOKE_ERROR_NOT_OWNER;
}

/* Gives it back with its `length`, and kicks if the host wants that. */
static void give_back(yoke_rpmsg_device *device, struct yoke_rpmsg_ring *ring, yoke_rpmsg_buffer *buffer)
{
    const yoke_rpmsg_port *port = device->port;
    volatile struct rpmsg_used *used = ring->used;
    volatile struct rpmsg_used_entry *entry = &used->entries[ring->returned & (ring->slots - 1u)];
    /* It often says the same as a lap ago, and then the host's cache can keep the line. */
    if (entry->descriptor != buffer->descriptor || entry->length != buffer->length) {
        entry->descriptor = buffer->descriptor;
        entry->length = buffer->length;
        rpmsg_write_back(port, entry, sizeof *entry);
    }
    buffer->data = NULL;
    __atomic_thread_fence(__ATOMIC_RELEASE); /* the buffer and the entry before the index */
    write_half(port, &used->index, ++ring->returned);
    __atomic_thread_fence(__ATOMIC_SEQ_CST); /* the index before the host's flag; it does the reverse */
    const volatile struct rpmsg_available *available = ring->available;
    if (!(read_half(port, &available->flags) & RPMSG_NO_KICKS))
        port->kick(ring->notify_id);
}

#endif
