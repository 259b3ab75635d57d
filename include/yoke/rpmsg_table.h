/* The resource table, by which firmware tells Linux's remoteproc what it needs. `yoke layout` writes one for
 * each remoteproc core. By hand:
 *
 *     static char trace[2048];
 *     YOKE_RPMSG_TABLE_SECTION yoke_rpmsg_table table = YOKE_RPMSG_TABLE(256, 4096, trace, sizeof trace);
 *
 * The host edits the table before and after it starts the core, so it must stay writable. */
#ifndef YOKE_RPMSG_TABLE_H
#define YOKE_RPMSG_TABLE_H

#include <yoke/types.h>

#define YOKE_RPMSG_ANY 0xFFFFFFFFu /* an address that the other side chooses */
#define YOKE_RPMSG_NAME_BYTES 32   /* with the terminator */

enum {
    YOKE_RESOURCE_CARVEOUT,
    YOKE_RESOURCE_DEVICE_MEMORY,
    YOKE_RESOURCE_TRACE,
    YOKE_RESOURCE_VDEV,
};

enum {
    YOKE_RESOURCE_VERSION = 1,
    YOKE_VDEV_RPMSG = 7,        /* a device id */
    YOKE_VDEV_NAME_SERVICE = 1, /* a feature */
    YOKE_VDEV_DRIVER_OK = 4,    /* a bit of the status */
};

/* One offset for each entry follows, from the table's start. */
typedef struct yoke_resource_header {
    uint32_t version;
    uint32_t entries;
    uint32_t reserved[2];
} yoke_resource_header;

typedef struct yoke_resource_carveout {
    uint32_t type;
    uint32_t address; /* the core's */
    uint32_t physical_address;
    uint32_t size;
    uint32_t flags;
    uint32_t reserved;
    char name[YOKE_RPMSG_NAME_BYTES];
} yoke_resource_carveout;

typedef struct yoke_resource_trace {
    uint32_t type;
    uint32_t address;
    uint32_t size;
    uint32_t reserved;
    char name[YOKE_RPMSG_NAME_BYTES];
} yoke_resource_trace;

typedef struct yoke_resource_ring {
    uint32_t address;
    uint32_t alignment;
    uint32_t slots;
    uint32_t notify_id;
    uint32_t reserved;
} yoke_resource_ring;

typedef struct yoke_resource_vdev {
    uint32_t type;
    uint32_t device_id;
    uint32_t notify_id;
    uint32_t offered_features;
    uint32_t accepted_features;
    uint32_t configuration_size;
    uint8_t status;
    uint8_t ring_count;
    uint8_t reserved[2];
    yoke_resource_ring rings[2]; /* to the host, and from it */
} yoke_resource_vdev;

/* The usual table. */
typedef struct yoke_rpmsg_table {
    yoke_resource_header header;
    uint32_t offsets[2];
    yoke_resource_vdev vdev;
    yoke_resource_trace trace;
} yoke_rpmsg_table;

#define YOKE_RPMSG_TABLE_SECTION __attribute__((section(".resource_table"), used, aligned(8)))

/* clang-format off */

/* `slots` is a power of two. `alignment` is one too, and at least the core's cache line. */
#define YOKE_RPMSG_VDEV(to_host, from_host, slots, alignment)                                   \
    {YOKE_RESOURCE_VDEV, YOKE_VDEV_RPMSG, 0, YOKE_VDEV_NAME_SERVICE, 0, 0, 0, 2, {0, 0},        \
     {{to_host, alignment, slots, 0, 0}, {from_host, alignment, slots, 1, 0}}}

/* A table with rings at the core's addresses `to_host` and `from_host`. A `trace_size` of 0 means no trace. */
#define YOKE_RPMSG_TABLE_AT(to_host, from_host, slots, alignment, trace_buffer, trace_size)     \
    {{YOKE_RESOURCE_VERSION, (trace_size) != 0 ? 2 : 1, {0, 0}},                                \
     {offsetof(yoke_rpmsg_table, vdev), offsetof(yoke_rpmsg_table, trace)},                     \
     YOKE_RPMSG_VDEV(to_host, from_host, slots, alignment),                                     \
     {YOKE_RESOURCE_TRACE, YOKE_RPMSG_ADDRESS_OF(trace_buffer), trace_size, 0, "trace0"}}

/* The same, with rings that the host places. */
#define YOKE_RPMSG_TABLE(slots, alignment, trace_buffer, trace_size)                            \
    YOKE_RPMSG_TABLE_AT(YOKE_RPMSG_ANY, YOKE_RPMSG_ANY, slots, alignment, trace_buffer, trace_size)

/* clang-format on */

/* The table has no room for a 64-bit program's addresses. */
#if UINTPTR_MAX > UINT32_MAX
#define YOKE_RPMSG_ADDRESS_OF(object) YOKE_RPMSG_ANY
#else
#define YOKE_RPMSG_ADDRESS_OF(object) ((uint32_t)(uintptr_t)(object))
#endif

#endif
