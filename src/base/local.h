/* What a member knows privately. It is checked once, at attach, and trusted from then on. */
#ifndef YOKE_BASE_LOCAL_H
#define YOKE_BASE_LOCAL_H

#include <yoke/error.h>

#include "base/wire.h"
#include "port/port.h"

#define YOKE_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define YOKE_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* A module with private state. It enters itself in yoke_local.modules when it first uses that state, so that
 * base refers to no module and firmware links only those that it calls. */
struct yoke_module {
    void *table; /* zeroed at detach */
    size_t size;
    /* For yoke_wait_any(), or NULL: 0 if the object is ready, YOKE_ERROR_TIMEOUT if not, or another error.
     * `channels` is that of a yoke_attempt. */
    int (*ready)(yoke_handle handle, uint32_t *channels);
#if YOKE_PORT_THREADS
    void (*end)(void); /* frees what the table points to, or NULL */
#endif
};

/* A kind's module has the kind's number. These two have no handles. */
enum {
    YOKE_MODULE_ROUTES = YOKE_KINDS - 2,
    YOKE_MODULE_EVENTS
};

struct yoke_local_region {
    char *base;
    uint32_t size; /* 0 if this core does not see it */
    /* For the fast paths: how many multiples of 8 are offsets that a message's header can have. */
    uint32_t header_places;
    bool cached;
};

/* All zero while not attached, which makes every lookup fail. */
struct yoke_local {
    struct yoke_wire_header *header; /* the start of the area */
    struct yoke_wire_member *self;
    uint32_t member;
    uint32_t core;
    uint32_t offset_mask; /* of a portable pointer */
    uint32_t attaches;
#if YOKE_PORT_THREADS
    uint32_t attachment; /* differs each time that the process joins a system; for what threads remember */
#endif
    bool asking;     /* a thread is using the request mailbox */
    bool delivering; /* an interrupt is running event callbacks */
    yoke_lock lock;
    struct yoke_wire_layout layout;
    const struct yoke_module *modules[YOKE_KINDS];
    struct yoke_local_region regions[YOKE_REGIONS_MAX];
};

extern struct yoke_local yoke_local __attribute__((visibility("hidden")));

YOKE_HOT void *yoke_area(uint32_t offset)
{
    return (char *)yoke_local.header + offset;
}

YOKE_HOT struct yoke_wire_member *yoke_member(uint32_t member)
{
    return (struct yoke_wire_member *)yoke_area(yoke_local.layout.member_table) + member;
}

YOKE_HOT struct yoke_wire_core *yoke_core_at(uint32_t core)
{
    return (struct yoke_wire_core *)yoke_area(yoke_local.layout.core_table) + core;
}

YOKE_HOT struct yoke_wire_events *yoke_events_between(uint32_t sender, uint32_t listener)
{
    struct yoke_wire_events *table = yoke_area(yoke_local.layout.event_table);
    return &table[sender * yoke_local.layout.members + listener];
}

#endif
