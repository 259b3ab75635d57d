/* RPMsg on the wire: virtio's legacy split ring, the message header and the name service. */
#ifndef YOKE_RPMSG_WIRE_H
#define YOKE_RPMSG_WIRE_H

#include <yoke/rpmsg_table.h>

enum {
    RPMSG_TO_HOST,
    RPMSG_FROM_HOST,
};

#define RPMSG_SLOTS_MAX 32768u
#define RPMSG_LINUX_BUFFER 512u

#define RPMSG_DESCRIPTOR_WRITABLE 2u /* by the device; the only flag that RPMsg uses */
#define RPMSG_NO_KICKS 1u            /* the only bit of the `flags` below */

/* The host writes these two. */
struct rpmsg_descriptor {
    uint32_t address_low;
    uint32_t address_high;
    uint32_t length;
    uint16_t flags;
    uint16_t next;
};

struct rpmsg_available {
    uint16_t flags;
    uint16_t index;
    uint16_t descriptors[];
};

/* The device writes this. A 16-bit field for a feature that RPMsg lacks follows the entries. */
struct rpmsg_used {
    uint16_t flags;
    uint16_t index;
    struct rpmsg_used_entry {
        uint32_t descriptor;
        uint32_t length;
    } entries[];
};

struct rpmsg_header {
    uint32_t source;
    uint32_t destination;
    uint32_t reserved;
    uint32_t size_and_flags; /* the payload's size is the low half */
};

#define RPMSG_PAYLOAD_MAX 0xFFFFu

struct rpmsg_announcement {
    char name[YOKE_RPMSG_NAME_BYTES];
    uint32_t address;
    uint32_t withdrawn;
};

_Static_assert(sizeof(struct rpmsg_descriptor) == 16 && sizeof(struct rpmsg_header) == 16 &&
                   sizeof(struct rpmsg_announcement) == 40 && sizeof(yoke_resource_vdev) == 68 &&
                   sizeof(yoke_resource_trace) == 48 && sizeof(yoke_resource_carveout) == 56,
               "Linux fixes these layouts");

static inline bool rpmsg_is_power_of_two(uint32_t value)
{
    return value && !(value & (value - 1));
}

/* The rest holds for a ring that passes this. */
static inline bool rpmsg_ring_is_sound(uint32_t address, uint32_t slots, uint32_t alignment)
{
    return rpmsg_is_power_of_two(slots) && slots <= RPMSG_SLOTS_MAX && rpmsg_is_power_of_two(alignment) &&
           alignment >= 4 && address % 4 == 0;
}

static inline uint32_t rpmsg_available_offset(uint32_t slots)
{
    return 16 * slots;
}

static inline uint32_t rpmsg_used_offset(uint32_t address, uint32_t slots, uint32_t alignment)
{
    return ((address + 18 * slots + 6 + alignment - 1) & ~(alignment - 1)) - address;
}

static inline uint32_t rpmsg_used_size(uint32_t slots)
{
    return 8 * slots + 6;
}

/* Copies a payload into a buffer with aligned stores only, which is all that device memory takes. */
static inline void rpmsg_fill(void *buffer, const void *data, size_t size)
{
    volatile uint32_t *words = (volatile uint32_t *)buffer;
    const uint8_t *bytes = (const uint8_t *)data;
    /* Not memcpy(), which is a call of the C library on a Cortex-M0. */
    typedef uint32_t __attribute__((aligned(1), may_alias)) loose_word;
    for (; size >= 4; size -= 4, bytes += 4)
        *words++ = *(const loose_word *)bytes;
    for (volatile uint8_t *tail = (volatile uint8_t *)words; size; size--)
        *tail++ = *bytes++;
}

/* Starts to fetch a short message. The address need not be valid. */
static inline void rpmsg_prefetch(const volatile void *buffer)
{
    __builtin_prefetch((const char *)buffer);
    __builtin_prefetch((const char *)buffer + 64);
}

#endif
