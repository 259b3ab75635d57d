/* The memory that a context's core shares with its host. Each part has one writer, bells apart. */
#ifndef YOKE_OFFLOAD_WIRE_H
#define YOKE_OFFLOAD_WIRE_H

#include <yoke/offload_types.h>

#define OFFLOAD_VERSION 2u
#define OFFLOAD_VERSION_SECTION ".yoke.offload" /* of an image: one word, its OFFLOAD_VERSION */

/* Tells a core that it is in a context: a process in its only argument, with three descriptors behind, and
 * firmware in the first word of its console's arguments, of which there are none. */
#define OFFLOAD_ARGUMENT "--yoke-context="
#define OFFLOAD_MAGIC 0x4F46464Cu
#define OFFLOAD_HOST_MEMBER 1u /* firmware is member 0, and takes its host for the supervisor */

/* A context's memory file, which is also the window of firmware. It starts with what firmware needs to boot.
 */
#define OFFLOAD_WIRE_OFFSET 0x10000u
#define OFFLOAD_WIRE_END 0x20000u
#define OFFLOAD_STORE_OFFSET 0xC00000u /* above all that `yoke exec` keeps in the window */
#define OFFLOAD_MEMORY_BYTES 0x1000000u

/* The region's file: what yoke_offload_allocate() hands out, then the bell of yoke_offload_wait(). */
#define OFFLOAD_REGION_FILE_BYTES (YOKE_OFFLOAD_REGION_BYTES + sizeof(struct offload_bell))

#define OFFLOAD_BUFFER_BYTES 16384u
#define OFFLOAD_LINE _Alignas(128) /* processors fetch cache lines in pairs */

/* What a core asks of its host. `index`, `value` and `size` are the fields of struct offload_call. */
enum offload_operation {
    OFFLOAD_START = 1, /* answered when the host runs the context */
    OFFLOAD_STOP,      /* code `index` and `value`; answered when the host resumes it */
    OFFLOAD_GET,       /* `size` bytes at the address `value`, through the buffer */
    OFFLOAD_PUT,
    OFFLOAD_RESERVE, /* the line at `value` */
    OFFLOAD_STORE_IF,
    OFFLOAD_STORE,
    OFFLOAD_IS_RESERVED,
    OFFLOAD_TAKE_SIGNAL, /* word `index`; its bits are the answer's `value` */
    OFFLOAD_SIGNAL,
    /* These are about the file `index`, and answer with a count or with minus Linux's errno. */
    OFFLOAD_OPEN, /* the buffer has the mode and the path, each terminated */
    OFFLOAD_READ,
    OFFLOAD_WRITE,
    OFFLOAD_SEEK, /* to `value` from the origin `size`; the answer's `value` is the position */
    OFFLOAD_CLOSE,
};

enum {
    OFFLOAD_STDIN,
    OFFLOAD_STDOUT,
    OFFLOAD_STDERR,
    OFFLOAD_FIRST_FILE
};

enum offload_ending {
    OFFLOAD_EXITED = YOKE_FAULTS /* the lower numbers are 0 for none, and the yoke_faults */
};

struct offload_call {
    uint32_t operation, index;
    uint64_t value;
    uint32_t size, unused;
};

struct offload_bell {
    uint32_t rings, sleepers;
};

/* All that one side writes to pass a word lies in one line, so a round trip moves two. */
struct offload_post {
    OFFLOAD_LINE uint32_t moved[YOKE_MAILBOXES]; /* counts the words that this side has put or taken */
    uint32_t words[4];
    uint32_t signals; /* the host's only: YOKE_READY_SIGNAL bits for the core */
};

struct offload_wire {
    /* Written by the host before the core starts. */
    uint32_t flags;    /* see below */
    uint32_t toe_size; /* the buffer has these bytes for toe_address */
    uint64_t toe_address;
    uint64_t region_address; /* in the host */
    uint64_t arguments[YOKE_CONTEXT_ARGUMENTS];

    struct offload_post host, core;

    /* Written by the core. */
    OFFLOAD_LINE uint32_t called; /* counts calls */
    uint32_t ending;              /* written after its detail */
    uint64_t ending_detail;       /* an exit status or an address */
    struct offload_call call;

    /* Written by the host. */
    OFFLOAD_LINE uint32_t answered;
    int32_t result;
    uint64_t value;

    OFFLOAD_LINE struct offload_bell core_bell;
    struct offload_bell server_bell; /* the host's thread that serves calls */
    struct offload_bell mail_bell;   /* its threads that wait for words */
    uint32_t armed;                  /* the descriptor is to be made readable */

    OFFLOAD_LINE unsigned char buffer[OFFLOAD_BUFFER_BYTES]; /* the core's, except while it calls */
};
_Static_assert(sizeof(struct offload_wire) == 6 * 128 + OFFLOAD_BUFFER_BYTES, "the same on every target");

enum {
    OFFLOAD_MAY_OPEN_FILES = 1,
    OFFLOAD_MAY_REACH_HOST = 2,  /* with process_vm_readv(2) */
    OFFLOAD_KEEPS_VARIABLES = 4, /* the store holds those of an earlier run */
};

#define offload_load(word) __atomic_load_n(word, __ATOMIC_ACQUIRE)
#define offload_publish(word, next) __atomic_store_n(word, next, __ATOMIC_RELEASE)

/* Where the word with this number lies among its sender's. */
static inline uint32_t offload_slot(yoke_mailbox mailbox, uint32_t number)
{
    return mailbox == YOKE_MAILBOX_IN ? number % YOKE_MAILBOX_DEPTH(YOKE_MAILBOX_IN) : (uint32_t)mailbox;
}

/* Never above the mailbox's depth, whatever the counters hold. */
static inline uint32_t offload_count(const struct offload_wire *wire, yoke_mailbox mailbox)
{
    uint32_t host = offload_load(&wire->host.moved[mailbox]), core = offload_load(&wire->core.moved[mailbox]);
    uint32_t count = mailbox == YOKE_MAILBOX_IN ? host - core : core - host;
    return count < YOKE_MAILBOX_DEPTH(mailbox) ? count : YOKE_MAILBOX_DEPTH(mailbox);
}

/* Whether the side that writes `own` can move a word now. */
static inline bool offload_can_move(const struct offload_wire *wire, const struct offload_post *own,
                                    yoke_mailbox mailbox)
{
    bool sends = (own == &wire->host) == (mailbox == YOKE_MAILBOX_IN);
    return offload_count(wire, mailbox) != (sends ? YOKE_MAILBOX_DEPTH(mailbox) : 0);
}

/* The same for every mailbox, as yoke_ready bits. */
static inline uint32_t offload_ready(const struct offload_wire *wire, const struct offload_post *own)
{
    uint32_t ready = 0;
    for (yoke_mailbox mailbox = 0; mailbox < YOKE_MAILBOXES; mailbox++)
        ready |= (uint32_t)offload_can_move(wire, own, mailbox) << mailbox;
    return ready;
}

/* Puts or takes a word, whichever the side that writes `own` does with this mailbox. False if it cannot. */
static inline bool offload_move(struct offload_wire *wire, struct offload_post *own, yoke_mailbox mailbox,
                                uint32_t *word)
{
    if (!offload_can_move(wire, own, mailbox))
        return false;
    struct offload_post *sender = mailbox == YOKE_MAILBOX_IN ? &wire->host : &wire->core;
    uint32_t number = own->moved[mailbox];
    if (sender == own)
        own->words[offload_slot(mailbox, number)] = *word;
    else
        *word = sender->words[offload_slot(mailbox, number)];
    offload_publish(&own->moved[mailbox], number + 1);
    return true;
}

#endif
