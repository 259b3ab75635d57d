/* The wire format: Yoke's own shared state, called the area. docs/wire-format.md explains the protocols.
 *
 * Every field is a little-endian 32-bit word or an array of bytes that is copied word by word. Places are
 * byte offsets from the start of the area. Each YOKE_LINE starts a run of cache lines with a single writer.
 */
#ifndef YOKE_BASE_WIRE_H
#define YOKE_BASE_WIRE_H

#include <yoke/core.h>
#include <yoke/event.h>
#include <yoke/name.h>
#include <yoke/notice.h>
#include <yoke/region.h>

#define YOKE_WIRE_MAGIC 0x656B6F59u /* "Yoke" */
#define YOKE_WIRE_VERSION 1u
#define YOKE_WIRE_LINE 128u /* the longest cache line that region 0, and so the area, may have */
#define YOKE_WIRE_MEMBERS_MAX 128u
#define YOKE_WIRE_INDEXES 65536u /* queues, and other objects, that handles can tell apart */
#define YOKE_MESSAGE_HEADER 40u  /* bytes in front of each message; see memory/message.h */

#define YOKE_LINE _Alignas(YOKE_WIRE_LINE)
#define YOKE_WIRE_SIZE(type, bytes) \
    _Static_assert(sizeof(type) == (bytes), #type " is part of the wire format")

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the wire format is little-endian");

typedef volatile uint32_t yoke_word;

/* A handle is kind:4, generation:12, index:16. Queues have indexes of their own; other kinds share theirs. */
enum yoke_kind {
    YOKE_KIND_VALUE, /* only a name space: the name table */
    YOKE_KIND_QUEUE,
    YOKE_KIND_POOL,
    YOKE_KIND_GATE,
    YOKE_KIND_HEAP,
    YOKE_KIND_LIST,
    YOKE_KIND_STREAM,
    YOKE_KIND_FRAME_POOL,
    YOKE_KIND_FRAME_QUEUE,
    YOKE_KIND_FRAME_END,
    YOKE_KIND_STREAM_READER, /* the ends of a stream, which only their own member knows */
    YOKE_KIND_STREAM_WRITER,
    YOKE_KIND_SERVICE, /* an RPMsg endpoint, which only its own member knows */
    YOKE_KIND_INBOX,
    YOKE_KINDS = 16
};

static inline uint32_t yoke_handle_kind(yoke_handle handle)
{
    return handle >> 28;
}

static inline uint32_t yoke_handle_index(yoke_handle handle)
{
    return handle & (YOKE_WIRE_INDEXES - 1);
}

/* How one member asks to be woken. See base/wait.h. */
struct yoke_wire_signal {
    YOKE_LINE yoke_word fenced; /* by the waiter: notifiers must fence, then look at `wanted` */
    YOKE_LINE yoke_word wanted; /* a hint: set by the waiter, cleared by whoever then rings */
};
YOKE_WIRE_SIZE(struct yoke_wire_signal, 256);

/* Where everything is. A member copies it at attach and checks the copy against the checksum. */
struct yoke_wire_layout {
    uint32_t magic;
    uint32_t version;
    uint32_t size; /* of the area */
    uint32_t cached;
    uint32_t cores;   /* members 0 to cores - 1 are each core's first; member `cores` is the supervisor */
    uint32_t members; /* the rest go to further processes */
    uint32_t regions;
    uint32_t region_shift; /* a portable pointer is region << region_shift | offset */
    uint32_t queues;
    uint32_t objects;
    uint32_t lanes;      /* per member */
    uint32_t lane_slots; /* a power of two */
    uint32_t lane_bytes;
    uint32_t queue_bytes;
    uint32_t member_table; /* struct yoke_wire_member [members] */
    uint32_t event_table;  /* struct yoke_wire_events [sending member][listening member] */
    uint32_t queue_table;  /* queue_bytes each [queues] */
    uint32_t outlet_table; /* struct yoke_wire_outlet [member][queues] */
    uint32_t lane_table;   /* lane_bytes each [member][lanes] */
    uint32_t object_table; /* struct yoke_wire_object [objects] */
    uint32_t core_table;   /* struct yoke_wire_core [cores] */
    uint32_t trace_table;  /* see base/trace_wire.h */
    uint32_t trace_rings;
    uint32_t trace_slots; /* of each, a power of two */
    uint32_t checksum;    /* makes these words sum to the same as all region entries */
};
YOKE_WIRE_SIZE(struct yoke_wire_layout, 100);

/* The checksum's sum over a private copy. Each word has a weight of its own, so that like damage to two does
 * not cancel out. The last has the weight 1, and so is the place for the checksum. */
static inline uint32_t yoke_wire_sum(const void *words, size_t size)
{
    typedef uint32_t __attribute__((may_alias)) any_word;
    uint32_t sum = 0;
    for (size_t i = 0; i < size / sizeof sum; i++)
        sum = sum * 0x9E3779B1u + ((const any_word *)words)[i];
    return sum;
}

#define YOKE_WIRE_REGION_CACHED 1u
#define YOKE_WIRE_REGION_HEAP 2u
#define YOKE_WIRE_REGION_VALID 4u
#define YOKE_WIRE_REGION_RPMSG 8u /* it holds its owner's RPMsg rings */

struct yoke_wire_region {
    uint32_t offset; /* in the system's memory */
    uint32_t size;
    uint32_t line;
    uint32_t flags;
    uint32_t owner;
    uint32_t cores[2]; /* who sees it, a bit per core */
    uint32_t reserved;
    char name[32];
};
YOKE_WIRE_SIZE(struct yoke_wire_region, 64);

#define YOKE_WIRE_SHORTAGES 16u

/* The start of the area. The supervisor writes all of it but the hints. */
struct yoke_wire_header {
    YOKE_LINE struct yoke_wire_layout layout;
    struct yoke_wire_region regions[YOKE_REGIONS_MAX];
    YOKE_LINE yoke_word members_used;  /* no member has had this number or a higher one */
    YOKE_LINE yoke_word names_added;   /* counts new names that somebody has asked for */
    yoke_word heaps[YOKE_REGIONS_MAX]; /* the handle of each region's heap */
    yoke_word timing;                  /* under `yoke run --timing`, where memory/timing_wire.h is; else 0 */
    YOKE_LINE yoke_word tracing;       /* 0 unless `yoke trace` records; see base/trace_wire.h */
    YOKE_LINE yoke_word unrecorded;    /* Linux threads count here what they had no trace ring for */
    /* Hints that some member waits for a block, by the allocator's handle. Whoever clears one wakes every
     * member. They are here because a free looks at one after its block is gone, and with it perhaps the
     * allocator. */
    struct {
        YOKE_LINE yoke_word wanted;
    } shortages[YOKE_WIRE_SHORTAGES];
};
YOKE_WIRE_SIZE(struct yoke_wire_header, 3712);

#define YOKE_WIRE_CONSOLE_BYTES 8192u

struct yoke_wire_core {
    char name[YOKE_CORE_NAME_MAX + 1];
    uint32_t console;  /* firmware only, else 0: YOKE_WIRE_CONSOLE_BYTES for its arguments, output and exit */
    yoke_word changes; /* counts its going up and going down, so it is odd while the core is up */
    yoke_word state;   /* a yoke_core_state */
    yoke_word undelivered;
};
YOKE_WIRE_SIZE(struct yoke_wire_core, 48);

/* The supervisor posts this event to every member after it has counted a change. */
#define YOKE_WIRE_EVENT_LIFE 0u
/* It posts this one after it has freed frames of a pool that the core watches. */
#define YOKE_WIRE_EVENT_SWEPT 1u

/* What a member sleeps for, unless that has a handle. */
#define YOKE_WAIT_EVENT 0x1000u     /* plus YOKE_EVENTS times the listening core, plus the event */
#define YOKE_WAIT_PLACE 0xF0000000u /* plus the number of a line of the area */
#define YOKE_WIRE_WAITS 16u

#define YOKE_WIRE_COUNTER_WORDS 64u /* see counters/status_wire.h */

enum yoke_operation {
    YOKE_ASK_CREATE, /* kind, name, data: parameters; gives a handle, opened. For a value: data is the value
                      */
    YOKE_ASK_OPEN,  /* kind, and a name or else the handle; gives the handle, or for a value its size and data
                     */
    YOKE_ASK_CLOSE, /* kind, and the handle; for a value, the name */
    YOKE_ASK_COMMAND, /* kind, handle, data: whatever that kind defines */
    YOKE_ASK_RELEASE, /* release all that this member holds */
};

/* A member asks by filling this in and then changing `sequence`. */
struct yoke_wire_request {
    yoke_word sequence;
    yoke_word operation;
    yoke_word kind;
    yoke_word handle;
    yoke_word size; /* of data */
    yoke_word name[(YOKE_NAME_MAX + 1) / 4];
    yoke_word data[YOKE_VALUE_MAX / 4];
};

/* The supervisor answers by filling this in and then copying the request's `sequence`. */
struct yoke_wire_answer {
    yoke_word sequence;
    yoke_word result; /* a count or a yoke_error */
    yoke_word handle;
    yoke_word data[YOKE_VALUE_MAX / 4];
};

/* A doorbell between Linux processes. Only port/linux uses it, with atomics. */
struct yoke_wire_bell {
    uint32_t rings;    /* a futex */
    uint32_t sleepers; /* threads in that futex */
    uint32_t polled;   /* channels that the member's descriptor waits for */
};

/* The notice through which the TI interfaces attach two cores, and its flags, which the status shows. */
#define YOKE_WIRE_NOTICE_HANDSHAKE (YOKE_NOTICES - 2)
#define YOKE_HANDSHAKE_AVAILABLE 1
#define YOKE_HANDSHAKE_JOINED 2
#define YOKE_HANDSHAKE_CONFIRMED 4

/* A will is one of these. A post has the event in its low bits, and the payload in its upper half. */
#define YOKE_WIRE_WILL_HALT 0xA700u
#define YOKE_WIRE_WILL_POST 0x5B00u

struct yoke_wire_member {
    /* Written by the supervisor. */
    YOKE_LINE yoke_word core;
    yoke_word generation; /* odd while a process or firmware image has this number */
    yoke_word firmware;
    yoke_word hidden;   /* the regions that it does not see, a bit each */
    yoke_word watchdog; /* its core's, in milliseconds, or 0 */
    yoke_word deaths;   /* in a core's first member: odd from the death of a listener until the next join */
    struct yoke_wire_answer answer;
    /* Written by the member. */
    YOKE_LINE struct yoke_wire_request request;
    yoke_word strays; /* counts puts that raced with their queue's deletion */
    yoke_word attached;
    yoke_word waits[YOKE_WIRE_WAITS]; /* each 0, a handle or a YOKE_WAIT value */
    YOKE_LINE yoke_word
        listens[YOKE_CORES_MAX + 1]; /* by sending core, then the supervisor; a bit per event */
    struct {
        yoke_word notices[YOKE_NOTICES];
        yoke_word will;
    } shown[YOKE_CORES_MAX]; /* by the core that they are for */
    YOKE_LINE yoke_word counters[YOKE_WIRE_COUNTER_WORDS];
    struct yoke_wire_signal general; /* answers, names, gates, blocks, room for an event */
    struct yoke_wire_signal events;
    YOKE_LINE struct yoke_wire_bell bell;
    YOKE_LINE yoke_word alive; /* a hint: set by the member, cleared by the watchdog */
};
YOKE_WIRE_SIZE(struct yoke_wire_member, 3328);

/* The events from one member to another. */
struct yoke_wire_events {
    YOKE_LINE struct {
        yoke_word count; /* odd while the payload is being written */
        yoke_word payload;
    } sent[YOKE_EVENTS];
    YOKE_LINE yoke_word taken[YOKE_EVENTS]; /* the count whose payload the listener has */
};
YOKE_WIRE_SIZE(struct yoke_wire_events, 384);

/* The supervisor's entry for an object that is not a queue. */
struct yoke_wire_object {
    yoke_word handle; /* 0 while the index is unused */
    yoke_word state;  /* where its state is; each kind has its own layout */
    yoke_word size;   /* of the state */
    yoke_word serial; /* counts all objects, and so outlasts a handle's generation; 0 while unused */
};
YOKE_WIRE_SIZE(struct yoke_wire_object, 16);

#endif
