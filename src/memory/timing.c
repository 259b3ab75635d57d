/* Flows that use one memory slow each other down by the factor by which together they would overload it.
 * Nothing runs the model: whoever looks at it first works it out up to the present, event by event, so a core
 * that computes or has died holds nobody up. */
#include "memory/timing.h"

#include <yoke/memory.h>

#include "base/wait.h"
#include "memory/timing_wire.h"
#include "port/dma.h"

#define WHOLE 1024u            /* a share of all the bandwidth */
#define RUNNING_MAX 128u       /* flows beyond so many at once wait their turn */
#define HOLDER_DEAD 500000000u /* nanoseconds after which the lock is taken from its holder */
#define BEATS_TO_SET_CLOCK 4u

static struct yoke_wire_timing *table;
static uint64_t clock_offset; /* the supervisor's clock less this core's; a process has the same clock */
static uint32_t own_memories; /* added to the index of a memory that is not shared */

static uint64_t common_now(void)
{
    return yoke_port_now() + clock_offset;
}

/* Each beat is seen a little late, so the one that gives the largest offset is the truest. */
static void set_clock(const struct yoke_wire_timing *timing)
{
    for (uint32_t beat = 0; beat < BEATS_TO_SET_CLOCK; beat++) {
        uint32_t seen = timing->beats;
        for (yoke_time end = yoke_port_now() + HOLDER_DEAD; timing->beats == seen && !yoke_expired(end);)
            yoke_port_relax();
        yoke_port_fence(); /* `beats` before its clock */
        uint64_t offset = timing->clocks[timing->beats % 2];
        offset -= yoke_port_now();
        if (beat == 0 || (int64_t)(offset - clock_offset) > 0)
            clock_offset = offset;
    }
}

static void lock(struct yoke_wire_timing *timing)
{
    yoke_time yielding = 0, since = 0;
    for (uint32_t held = 0;;) {
        uint32_t word = timing->lock;
        if (word % 2 == 0 || (word == held && yoke_expired(since + HOLDER_DEAD))) {
            if (yoke_port_compare_swap(&timing->lock, word, (word + 1) | 1) == word)
                return;
        } else if (word != held) {
            held = word;
            since = yoke_port_now();
        } else if (yoke_port_yield(&yielding, YOKE_FOREVER) == YOKE_YIELD_STOP) {
            yoke_port_relax();
        }
    }
}

static void unlock(struct yoke_wire_timing *timing)
{
    __atomic_store_n(&timing->lock, (timing->lock | 1) + 1, __ATOMIC_RELEASE);
}

bool yoke_timing_start(void)
{
    if (__atomic_load_n(&table, __ATOMIC_ACQUIRE))
        return true;
    struct yoke_wire_header *header = yoke_port_timed_area();
    uint32_t place = header && header->layout.magic == YOKE_WIRE_MAGIC ? header->timing : 0;
    if (!place || place % YOKE_WIRE_LINE || (uint64_t)place + sizeof *table > header->layout.size)
        return false;
    struct yoke_wire_timing *timing = (void *)((char *)header + place);
    if (!YOKE_PORT_THREADS)
        set_clock(timing);
    yoke_port_key key = yoke_port_mask_interrupts();
    lock(timing);
    if (!own_memories)
        own_memories = (++timing->serial + 1) * YOKE_MEMORIES_MAX;
    unlock(timing);
    yoke_port_unmask_interrupts(key);
    __atomic_store_n(&table, timing, __ATOMIC_RELEASE);
    return true;
}

static struct yoke_wire_flow *flow_of(uint32_t booking)
{
    struct yoke_wire_flow *flow = &table->flows[booking % YOKE_TIMING_FLOWS];
    return booking && flow->booking == booking ? flow : NULL;
}

static uint32_t flows_used(void)
{
    uint32_t used = table->used;
    return used < YOKE_TIMING_FLOWS ? used : YOKE_TIMING_FLOWS;
}

struct running {
    uint16_t flows[RUNNING_MAX];
    uint32_t count;
};

/* In 1/WHOLE. */
static uint32_t slowdown(const struct running *running, const struct yoke_wire_flow *flow)
{
    uint32_t loads[2] = {0, 0};
    for (uint32_t index = 0; index < running->count; index++) {
        const struct yoke_wire_flow *rival = &table->flows[running->flows[index]];
        for (uint32_t pair = 0; pair < 4; pair++) {
            if (flow->uses[pair / 2].share && flow->uses[pair / 2].memory == rival->uses[pair % 2].memory)
                loads[pair / 2] += rival->uses[pair % 2].share;
        }
    }
    uint32_t load = loads[0] > loads[1] ? loads[0] : loads[1];
    return load > WHOLE ? load : WHOLE;
}

/* Runs the flows for `span`, or until the first ends. Returns for how long. */
static uint64_t run_flows(uint64_t span)
{
    struct running running = {.count = 0};
    uint32_t used = 0;
    for (uint32_t index = 0; index < flows_used(); index++) {
        if (!table->flows[index].booking)
            continue;
        used = index + 1;
        if (!flow_of(table->flows[index].after) && running.count < RUNNING_MAX)
            running.flows[running.count++] = (uint16_t)index;
    }
    table->used = used;
    for (uint32_t index = 0; index < running.count; index++) {
        const struct yoke_wire_flow *flow = &table->flows[running.flows[index]];
        uint64_t rest = (flow->left * slowdown(&running, flow) + WHOLE - 1) / WHOLE;
        span = rest < span ? rest : span;
    }
    for (uint32_t index = 0; index < running.count; index++) {
        struct yoke_wire_flow *flow = &table->flows[running.flows[index]];
        uint64_t done = span * WHOLE / slowdown(&running, flow);
        flow->left -= done < flow->left ? done : flow->left;
        if (!flow->left)
            flow->booking = 0;
    }
    return span;
}

static yoke_port_key enter(void)
{
    yoke_port_key key = yoke_port_mask_interrupts();
    lock(table);
    uint64_t now = common_now();
    for (uint32_t events = 0; table->now < now && events <= YOKE_TIMING_FLOWS; events++)
        table->now += run_flows(now - table->now);
    return key;
}

static void leave(yoke_port_key key)
{
    unlock(table);
    yoke_port_unmask_interrupts(key);
}

/* Adds to the time for which a memory works, and returns what it has added. */
static uint64_t charge(uint64_t *busy, const void *address, uint64_t bytes, bool writes)
{
    const yoke_memory *memory = yoke_memory_of(address);
    memory = memory ? memory : yoke_memory_default();
    uint32_t bandwidth = !memory ? 0 : writes ? memory->write_bandwidth : memory->read_bandwidth;
    if (!bandwidth)
        return 0;
    uint64_t time = bytes * 1000 / bandwidth;
    busy[memory->index] += time;
    return time;
}

/* A task takes as long as its slower end, and within one memory as long as both. It competes for the two
 * memories that it uses most. */
static struct yoke_wire_flow describe(const yoke_dma_task *task)
{
    uint64_t busy[YOKE_MEMORIES_MAX] = {0};
    struct yoke_wire_flow flow = {0};
    for (uint32_t index = 0; index < task->count; index++) {
        const yoke_dma_copy *copy = &task->copies[index];
        uint64_t bytes = (uint64_t)copy->size * (copy->rows ? copy->rows : 1);
        uint64_t reading = charge(busy, copy->from, bytes, false),
                 writing = charge(busy, copy->to, bytes, true);
        flow.left += reading > writing ? reading : writing;
    }
    for (uint32_t use = 0; use < 2; use++) {
        uint32_t most = 0;
        for (uint32_t index = 1; index < YOKE_MEMORIES_MAX; index++)
            most = busy[index] > busy[most] ? index : most;
        if (!busy[most])
            break;
        flow.left = busy[most] > flow.left ? busy[most] : flow.left;
        flow.uses[use].memory = most + (yoke_memory_at((int)most)->shared ? 0 : own_memories);
        flow.uses[use].share = (uint32_t)(busy[most] * WHOLE / flow.left);
        busy[most] = 0;
    }
    return flow;
}

/* With the table full, a task lengthens the flow before it, or if there is none waits for room. */
static uint32_t place_flow(struct yoke_wire_flow *flow)
{
    uint32_t index = 0;
    while (index < flows_used() && table->flows[index].booking)
        index++;
    struct yoke_wire_flow *before = flow_of(flow->after);
    if (before && index >= YOKE_TIMING_FLOWS - RUNNING_MAX) {
        before->left += flow->left;
        return flow->after;
    }
    if (index == YOKE_TIMING_FLOWS)
        return 0;
    flow->booking = (++table->serial % (UINT32_MAX / YOKE_TIMING_FLOWS) + 1) * YOKE_TIMING_FLOWS + index;
    table->flows[index] = *flow;
    if (index >= flows_used())
        table->used = index + 1;
    return flow->booking;
}

uint32_t yoke_timing_book(const yoke_dma_task *task, uint32_t after)
{
    struct yoke_wire_flow flow = describe(task);
    uint32_t booking = flow.left ? 0 : after;
    for (flow.after = after; flow.left && !booking;) {
        yoke_port_key key = enter();
        booking = place_flow(&flow);
        leave(key);
    }
    return booking;
}

yoke_time yoke_timing_due(uint32_t booking)
{
    yoke_port_key key = enter();
    const struct yoke_wire_flow *flow = flow_of(booking);
    yoke_time due = flow ? table->now + flow->left - clock_offset : 0;
    leave(key);
    return due;
}

void yoke_timing_cancel(uint32_t booking)
{
    yoke_port_key key = enter();
    struct yoke_wire_flow *flow = flow_of(booking);
    if (flow)
        flow->booking = 0;
    leave(key);
}
