/* The writing end of a trace ring. */
#include "base/trace.h"

#include "base/wait.h"

/* A thread's hold on its ring. */
static YOKE_THREAD_LOCAL struct writer {
    uint32_t attachment; /* the rest is void unless this is the member's */
    uint32_t head;
    uint32_t records;
    uintptr_t task;
    struct yoke_wire_trace_ring *ring;
    volatile struct yoke_wire_trace_slot *slots;
} writer;

#if YOKE_PORT_THREADS
#define publish(address, size) ((void)0)
#else
#define publish yoke_area_write_back
#endif

static struct yoke_wire_trace_ring *ring_at(uint32_t index)
{
    return YOKE_UNCACHED((struct yoke_wire_trace_ring *)yoke_area(yoke_local.layout.trace_table) + index);
}

static void begin_writing(uint32_t index)
{
    struct yoke_wire_trace_ring *ring = ring_at(index);
    if (!YOKE_PORT_THREADS)
        yoke_area_invalidate(ring, sizeof *ring);
    writer.ring = ring;
    writer.slots = YOKE_UNCACHED(yoke_area(yoke_trace_slots_offset(&yoke_local.layout, index)));
    writer.records = ring->records;
    writer.task = 0;
    ring->first = writer.head = ring->head;
    ring->member = yoke_local.member;
    ring->thread = yoke_port_thread_number();
    yoke_release();
    ring->writers = ring->writers + 1;
}

#if YOKE_PORT_THREADS
static bool has_ring(void)
{
    return writer.attachment == yoke_local.attachment;
}

static void give_ring_up(void)
{
    /* A detach waits for the thread of the callbacks to end, and all its rings are free afterwards. */
    if (yoke_port_on_handler_thread())
        return;
    yoke_port_begin_setup(); /* against a detach on another thread */
    if (yoke_local.header && has_ring())
        __atomic_store_n(&writer.ring->claim, YOKE_TRACE_RING_ENDED, __ATOMIC_RELEASE);
    writer.attachment = 0;
    yoke_port_end_setup();
}

YOKE_COLD bool take_ring(void)
{
    uint32_t claim = yoke_trace_claim(yoke_local.member, YOKE_UNCACHED(yoke_local.self)->generation);
    for (uint32_t index = 0; index < yoke_local.layout.trace_rings; index++) {
        bool is_firmwares = index < yoke_local.layout.cores && YOKE_UNCACHED(yoke_member(index))->firmware;
        yoke_word *word = &ring_at(index)->claim;
        if (is_firmwares || *word || yoke_port_compare_swap(word, 0, claim))
            continue;
        begin_writing(index);
        writer.attachment = yoke_local.attachment;
        yoke_port_at_thread_end(give_ring_up);
        return true;
    }
    yoke_port_count(&YOKE_UNCACHED(yoke_local.header)->unrecorded);
    return false;
}
#else
#define has_ring() (writer.ring != NULL)
#define take_ring() (begin_writing(yoke_local.member), true)
#endif

YOKE_HOT void fill(uint32_t position, uint32_t kind, uint32_t time, uint32_t subject, uint32_t detail)
{
    volatile struct yoke_wire_trace_slot *slot =
        &writer.slots[position & (yoke_local.layout.trace_slots - 1)];
    slot->kind = kind;
    slot->time = time;
    slot->subject = subject;
    slot->detail = detail;
    publish(slot, sizeof *slot);
}

/* The next four bytes of a name, which stays at its end once it is there. */
YOKE_HOT uint32_t take_word(const char **name)
{
    uint32_t word = 0;
    for (uint32_t shift = 0; shift < 32 && **name; shift += 8)
        word |= (uint32_t)(uint8_t) * (*name)++ << shift;
    return word;
}

/* Returns the name's length. */
YOKE_HOT uint32_t fill_name(uint32_t *head, const char *name)
{
    const char *rest = name;
    while (*rest && rest - name < YOKE_TRACE_NAME_MAX) {
        uint32_t first = take_word(&rest);
        uint32_t second = take_word(&rest);
        fill((*head)++, YOKE_TRACE_TEXT, first, second, take_word(&rest));
    }
    return (uint32_t)(rest - name);
}

YOKE_HOT void record(uint32_t kind, const char *name, uint32_t subject, uint32_t detail)
{
    uint32_t tracing = yoke_tracing();
    if (!tracing)
        return;
    yoke_port_key key = yoke_port_mask_interrupts();
    if (YOKE_LIKELY(has_ring()) || take_ring()) {
        uint64_t time = tracing == YOKE_TRACING_BY_TICKS ? yoke_port_ticks() : yoke_port_now();
        uint32_t head = writer.head;
        yoke_release(); /* the last `head` before these slots, which tells the reader what is overwritten */
        if (YOKE_UNLIKELY(writer.task != yoke_task_caller)) {
            writer.task = yoke_task_caller;
            fill(head++, YOKE_TRACE_TASK, 0, (uint32_t)writer.task, 0);
        }
        if (name)
            subject = fill_name(&head, name);
        fill(head++, (uint32_t)(time >> 32) << 8 | kind, (uint32_t)time, subject, detail);
        yoke_release();
        writer.ring->head = writer.head = head;
        yoke_release();
        writer.ring->records = ++writer.records;
        publish(&writer.ring->head, 6 * sizeof(yoke_word));
    }
    yoke_port_unmask_interrupts(key);
}

void yoke_trace_record(uint32_t kind, uint32_t subject, uint32_t detail)
{
    record(kind, NULL, subject, detail);
}

/* `yoke cc --no-trace` has the linker send the library's calls here. */
void __wrap_yoke_trace_record(void);
void __wrap_yoke_trace_record(void)
{
}

void yoke_trace_begin(const char *name)
{
    record(YOKE_TRACE_BEGIN, name, 0, 0);
}

void yoke_trace_end(void)
{
    record(YOKE_TRACE_END, NULL, 0, 0);
}

void yoke_trace_mark(const char *name, uint32_t value)
{
    record(YOKE_TRACE_MARK, name, 0, value);
}

void yoke_trace_value(const char *name, int32_t value)
{
    record(YOKE_TRACE_VALUE, name, 0, (uint32_t)value);
}

bool yoke_trace_is_on(void)
{
    return yoke_tracing() != 0;
}
