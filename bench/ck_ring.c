/* Concurrency Kit's ring, inlined from its headers, in three set-ups. */
#define CK_USE_CC_BUILTINS 0 /* under an analyzer it would pick a port without the double-word swap */
#include <ck_ring.h>
#include <ck_stack.h>
#include <sys/param.h>

#include "bench/messaging.h"

struct value {
    char bytes[BENCH_SMALL];
};
CK_RING_PROTOTYPE(value, value)

/* A ring holds one entry less than its size. */
enum {
    SLOTS = 2 * BENCH_DEPTH
};

struct channel {
    _Alignas(BENCH_APART) ck_ring_t ring;
    _Alignas(BENCH_APART) ck_ring_t returns;
    _Alignas(BENCH_APART) ck_ring_buffer_t slots[SLOTS];
    ck_ring_buffer_t return_slots[SLOTS];
    struct value values[BENCH_DEPTH];
};

static struct shared {
    struct channel channels[2];
    _Alignas(BENCH_APART) ck_stack_t pool;
    _Alignas(4096) char blocks[2][BENCH_DEPTH * BENCH_LARGE];
} * shared;
_Static_assert(sizeof(struct shared) <= BENCH_SHARED_BYTES, "the blocks fit");

static struct channel *inbox, *outbox;

static void open_rings(struct bench_side *side, unsigned slots)
{
    shared = side->shared;
    inbox = &shared->channels[!side->index];
    outbox = &shared->channels[side->index];
    ck_ring_init(&outbox->ring, slots);
    ck_ring_init(&outbox->returns, slots);
}

/* Many writers and a pool that any side allocates from and frees to: the job of a Yoke queue. The pool is a
 * stack, so a reply reuses the block that just arrived. */

static void open_pool(struct bench_side *side)
{
    open_rings(side, SLOTS);
    for (size_t block = 0; side->index == 0 && block < BENCH_DEPTH; block++)
        ck_stack_push_mpmc(&shared->pool, (void *)&shared->blocks[0][block * side->scenario->size]);
}

BENCH_INLINE void send_pooled(size_t size, uint64_t sequence)
{
    void *block;
    while (!(block = ck_stack_pop_mpmc(&shared->pool)))
        bench_relax();
    bench_fill(block, size, sequence);
    while (!ck_ring_enqueue_mpsc(&outbox->ring, outbox->slots, block))
        bench_relax();
}

BENCH_INLINE void receive_pooled(size_t size, uint64_t sequence)
{
    void *block;
    while (!ck_ring_dequeue_mpsc(&inbox->ring, inbox->slots, &block))
        bench_relax();
    bench_read(block, size, sequence);
    ck_stack_push_mpmc(&shared->pool, block);
}

BENCH_TRANSPORT(pool, send_pooled, receive_pooled, .contender = "ck-pool",
                .description = "ck_ring, many writers, with a pool", .open = open_pool)

/* One writer, whose blocks come back in a second ring. It empties that ring only when it has no block left,
 * and does so after sending, while the payload travels. Its blocks are few enough to stay in the cache. */

static void *spare[BENCH_DEPTH];
static size_t spare_count;

static void open_pointers(struct bench_side *side)
{
    open_rings(side, SLOTS);
    for (; spare_count < MAX(side->scenario->depth, 4); spare_count++)
        spare[spare_count] = &shared->blocks[side->index][spare_count * side->scenario->size];
}

BENCH_INLINE void send_pointer(size_t size, uint64_t sequence)
{
    void *block = spare[--spare_count];
    bench_fill(block, size, sequence);
    while (!ck_ring_enqueue_spsc(&outbox->ring, outbox->slots, block))
        bench_relax();
    while (spare_count == 0)
        while (ck_ring_dequeue_spsc(&outbox->returns, outbox->return_slots, &block))
            spare[spare_count++] = block;
}

BENCH_INLINE void receive_pointer(size_t size, uint64_t sequence)
{
    void *block;
    while (!ck_ring_dequeue_spsc(&inbox->ring, inbox->slots, &block))
        bench_relax();
    bench_read(block, size, sequence);
    while (!ck_ring_enqueue_spsc(&inbox->returns, inbox->return_slots, block))
        bench_relax();
}

BENCH_TRANSPORT(pointer, send_pointer, receive_pointer, .contender = "ck-pointer",
                .description = "ck_ring, one writer, pointers and a return ring", .open = open_pointers)

/* One writer, with the payload copied through the ring. */

static void open_values(struct bench_side *side)
{
    open_rings(side, BENCH_DEPTH);
}

BENCH_INLINE void send_value(size_t size, uint64_t sequence)
{
    (void)size;
    struct value value;
    bench_fill(&value, sizeof value, sequence);
    while (!ck_ring_enqueue_spsc_value(&outbox->ring, outbox->values, &value))
        bench_relax();
}

BENCH_INLINE void receive_value(size_t size, uint64_t sequence)
{
    (void)size;
    struct value value;
    while (!ck_ring_dequeue_spsc_value(&inbox->ring, inbox->values, &value))
        bench_relax();
    bench_read(&value, sizeof value, sequence);
}

BENCH_LAPS(value_laps, send_value, receive_value)
BENCH_ONE_WAY(value_one_way, send_value, receive_value)
#define VALUES .contender = "ck-value", .description = "ck_ring, one writer, by value", .open = open_values
BENCH_ROW(.scenario = "trip", .run = value_laps, VALUES)
BENCH_ROW(.scenario = "one-way", .run = value_one_way, VALUES)
