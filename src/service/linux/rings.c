#include "service/linux/rings.h"

#include <string.h>

#include "ipc/pace.h"

#define MESSAGES_PER_REQUEST 256u /* a reader that sleeps this seldom spares the core its kicks */

static volatile struct rpmsg_header *buffer_of(const struct driver_ring *ring, uint32_t descriptor)
{
    return (volatile void *)(ring->buffers + (size_t)descriptor * RPMSG_LINUX_BUFFER);
}

/* A store of what is there already would take the line from the core's cache for nothing. */
static void offer(struct driver_ring *ring, uint16_t descriptor)
{
    volatile uint16_t *entry = &ring->available->descriptors[ring->offered++ & (ring->slots - 1)];
    if (*entry != descriptor)
        *entry = descriptor;
}

static void publish(const struct rings *rings, struct driver_ring *ring)
{
    yoke_release();
    ring->available->index = ring->published = ring->offered;
    yoke_port_fence(); /* the index before the core's flag; it does the reverse */
    if (!(ring->used->flags & RPMSG_NO_KICKS))
        yoke_port_ring(rings->core, UINT32_MAX);
}

void yoke_rings_fill(struct rings *rings)
{
    struct driver_ring *ring = &rings->ends[RPMSG_TO_HOST];
    while (ring->offered < rings->buffers) {
        ring->available->descriptors[ring->offered] = ring->offered;
        ring->offered++;
    }
    ring->available->index = ring->published = ring->offered;
}

/* Gives the next descriptor that the core has returned, and leaves it there. */
static int next_returned(struct rings *rings, struct driver_ring *ring, uint32_t *length)
{
    if (ring->taken == ring->returned) {
        uint16_t index = ring->used->index;
        if (index == ring->taken)
            return YOKE_ERROR_TIMEOUT;
        if ((uint16_t)(index - ring->taken) > (uint16_t)(ring->published - ring->taken))
            return rings->broken = YOKE_ERROR_CORRUPT;
        ring->returned = index;
        yoke_acquire();
    }
    const volatile struct rpmsg_used_entry *entry = &ring->used->entries[ring->taken & (ring->slots - 1)];
    uint32_t descriptor = entry->descriptor;
    *length = entry->length;
    return descriptor < rings->buffers ? (int)descriptor : (rings->broken = YOKE_ERROR_CORRUPT);
}

static int take_free_buffer(struct rings *rings, struct driver_ring *ring)
{
    if (rings->unused)
        return (int)(rings->buffers - rings->unused--);
    uint32_t length = 0;
    int descriptor = next_returned(rings, ring, &length);
    if (descriptor < 0)
        return descriptor;
    ring->taken++;
    return descriptor;
}

int yoke_rings_send(struct rings *rings, uint32_t source, uint32_t destination, const void *data,
                    uint32_t size)
{
    struct driver_ring *ring = &rings->ends[RPMSG_FROM_HOST];
    int descriptor = take_free_buffer(rings, ring);
    if (descriptor < 0)
        return descriptor;
    struct rpmsg_header *header = (struct rpmsg_header *)buffer_of(ring, (uint32_t)descriptor);
    *header = (struct rpmsg_header){source, destination, 0, size};
    if (size)
        memcpy(header + 1, data, size);
    uint32_t length = (uint32_t)sizeof *header + size;
    if (ring->descriptors[descriptor].length != length)
        ring->descriptors[descriptor].length = length;
    offer(ring, (uint16_t)descriptor);
    publish(rings, ring);
    /* The next buffer can be ours by the time that it is needed. */
    const volatile char *next =
        (const volatile char *)buffer_of(ring, ((uint32_t)descriptor + 1) & (rings->buffers - 1));
    yoke_port_prefetch(next);
    yoke_port_prefetch(next + PACE_LINE);
    yoke_pace.next_slot = &ring->available->index;
    return YOKE_OK;
}

int yoke_rings_peek(struct rings *rings, struct rings_message *message)
{
    struct driver_ring *ring = &rings->ends[RPMSG_TO_HOST];
    uint32_t length = 0;
    /* Buffers nearly always come back in order, so the next one can travel beside the index. */
    if (yoke_pace.looks)
        rpmsg_prefetch(buffer_of(ring, ring->available->descriptors[ring->taken & (ring->slots - 1)]));
    int descriptor = next_returned(rings, ring, &length);
    if (descriptor == YOKE_ERROR_TIMEOUT && ring->published != ring->offered)
        publish(rings, ring);
    if (descriptor < 0)
        return descriptor;
    volatile struct rpmsg_header *header = buffer_of(ring, (uint32_t)descriptor);
    uint32_t size = header->size_and_flags & RPMSG_PAYLOAD_MAX;
    if (length > RPMSG_LINUX_BUFFER || sizeof *header + size > length)
        return rings->broken = YOKE_ERROR_CORRUPT;
    *message = (struct rings_message){(const void *)(header + 1), size, header->source, header->destination,
                                      (uint16_t)descriptor};
    return YOKE_OK;
}

static void set_flags(struct rings *rings, uint16_t flags)
{
    rings->ends[RPMSG_TO_HOST].available->flags = flags;
    rings->ends[RPMSG_FROM_HOST].available->flags = flags;
}

void yoke_rings_consume(struct rings *rings, const struct rings_message *message)
{
    struct driver_ring *ring = &rings->ends[RPMSG_TO_HOST];
    ring->taken++;
    offer(ring, message->descriptor);
    /* Telling the core costs a miss and a fence, so it waits for a batch or for a pause. */
    if ((uint16_t)(ring->offered - ring->published) > rings->buffers / 8)
        publish(rings, ring);
    if (rings->kicks_left && --rings->kicks_left == 0) {
        set_flags(rings, RPMSG_NO_KICKS);
        yoke_port_ring(yoke_local.member, UINT32_MAX); /* another thread may be asleep, and must ask anew */
    }
}

void yoke_rings_want_kicks(struct rings *rings)
{
    rings->kicks_left = MESSAGES_PER_REQUEST;
    set_flags(rings, 0);
    yoke_port_fence(); /* the flags before the caller's look at the rings */
}
