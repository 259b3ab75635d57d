/* The header in front of every message, which says who holds it. Only the holder writes it. */
#ifndef YOKE_MEMORY_MESSAGE_H
#define YOKE_MEMORY_MESSAGE_H

#include <yoke/message.h>

#include "base/shared.h"

#define YOKE_MESSAGE_MAGIC 0x6D73674Bu

/* A sequence is a position in a lane or chain, in these steps, plus the priority. */
#define YOKE_SEQUENCE_STEP 4u

/* What a queue needs of a message. */
struct yoke_wire_envelope {
    yoke_word link; /* a reference: to the previous message in a chain, or the next in a reader's list */
    yoke_word sequence;
};

/* A message's state is one of these, plus a member's number where it says so. */
enum {
    YOKE_MESSAGE_FREE = 0,
    YOKE_MESSAGE_HELD = 0x100,     /* by the member */
    YOKE_MESSAGE_IN_LANE = 0x200,  /* put by the member */
    YOKE_MESSAGE_IN_CHAIN = 0x300, /* put by the member */
    YOKE_MESSAGE_SHARED = 0x400,
    YOKE_MESSAGE_MEMBER = 0xFF
};

struct yoke_wire_message {
    struct yoke_wire_envelope envelope;
    yoke_word state;
    yoke_word destination; /* the queue that it was last put to */
    yoke_word size;
    yoke_word reply;
    yoke_word check;  /* the message's portable pointer, exclusive-or YOKE_MESSAGE_MAGIC */
    yoke_word origin; /* the handle of what it is freed to */
    yoke_word capacity;
    yoke_word sharer; /* of a raw block: the core that shared it, plus YOKE_CORES_MAX times its `changes` */
};
YOKE_WIRE_SIZE(struct yoke_wire_message, YOKE_MESSAGE_HEADER);

YOKE_HOT struct yoke_wire_message *yoke_header_of(const void *message)
{
    return (struct yoke_wire_message *)message - 1;
}

/* Whether an offset is a multiple of 8 and below 8 * `eighths`, in one comparison. */
YOKE_HOT bool yoke_aligned_below(uintptr_t offset, uint32_t eighths)
{
    return (offset >> 3 | offset << (8 * sizeof offset - 3)) < eighths;
}

YOKE_HOT bool yoke_header_intact(const struct yoke_wire_message *header, yoke_pointer pointer)
{
    return *(const uint32_t *)&header->check == (pointer ^ YOKE_MESSAGE_MAGIC);
}

YOKE_HOT int yoke_message_check_inline(const void *message, yoke_pointer *pointer)
{
    const struct yoke_local_region *region = yoke_local.regions;
    uintptr_t offset = (uintptr_t)message - YOKE_MESSAGE_HEADER - (uintptr_t)region->base;
    if (YOKE_PORT_FAST_PATHS && YOKE_LIKELY(yoke_aligned_below(offset, region->header_places))) {
        *pointer = (uint32_t)offset + YOKE_MESSAGE_HEADER;
    } else {
        *pointer = yoke_pointer_to(message);
        if (*pointer % 8 || (*pointer & yoke_local.offset_mask) < YOKE_MESSAGE_HEADER)
            return YOKE_ERROR_FOREIGN;
    }
    const struct yoke_wire_message *header = yoke_header_of(message);
    yoke_region_refresh(*pointer, header, sizeof *header); /* these may be the program's own bytes */
    if (YOKE_UNLIKELY(!yoke_header_intact(header, *pointer)))
        return YOKE_ERROR_FOREIGN;
    uint32_t state = header->state;
    if (YOKE_UNLIKELY(state != YOKE_MESSAGE_HELD + yoke_local.member) && state != YOKE_MESSAGE_SHARED)
        return YOKE_ERROR_NOT_OWNER;
    return YOKE_OK;
}

int yoke_message_check_called(const void *message, yoke_pointer *pointer);

/* Checks that this member may use a message, and gives its portable pointer. Firmware keeps one copy of it.
 */
YOKE_HOT int yoke_message_check(const void *message, yoke_pointer *pointer)
{
    return YOKE_PORT_FAST_PATHS ? yoke_message_check_inline(message, pointer)
                                : yoke_message_check_called(message, pointer);
}

/* Changes the state, behind everything else that was written to the header. */
YOKE_HOT void yoke_message_set_state(struct yoke_wire_message *header, yoke_pointer pointer, uint32_t state)
{
    yoke_release();
    header->state = state;
    yoke_region_write_back(pointer, header, sizeof *header);
}

/* Makes a block that an allocator hands out a fresh message of this member. */
YOKE_HOT void yoke_message_begin(struct yoke_wire_message *header, yoke_pointer pointer, uint32_t size)
{
    header->envelope.sequence = YOKE_PRIORITY_NORMAL;
    header->size = size;
    header->reply = YOKE_NO_HANDLE;
    YOKE_CHECK(yoke_check_renewed(header + 1, header->capacity));
    yoke_message_set_state(header, pointer, YOKE_MESSAGE_HELD + yoke_local.member);
}

/* How many of a message's bytes need cache upkeep. The size is checked, since anything may have overwritten
 * it.
 */
YOKE_HOT uint32_t yoke_message_cached_size(const void *message, yoke_pointer pointer)
{
    uint32_t size = yoke_region_at(pointer)->cached ? *(const uint32_t *)&yoke_header_of(message)->size : 0;
    return size && yoke_bytes_at(pointer, size) ? size : 0;
}

/* `upkeep` is yoke_port_write_back or yoke_port_invalidate. */
#define yoke_message_keep_up(upkeep, message, pointer)                     \
    do {                                                                   \
        uint32_t cached_size = yoke_message_cached_size(message, pointer); \
        if (cached_size)                                                   \
            upkeep(message, cached_size);                                  \
    } while (0)

#endif
