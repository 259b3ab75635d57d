/* The cache: it writes whole lines back, and holds a line until it is told to drop it or evicts it at random.
 *
 * A hook runs before its store, and outside the lock. So while a line is copied, another thread's store may
 * land in the view at any moment; the copies here never lose one, and leave the line dirty by comparison. */
#include <string.h>

#include "model/ordinary.h"

#define RECENT_LINES 32u
#define STEPS_PER_EVICTION 8u

typedef uint32_t __attribute__((may_alias)) word;
typedef uint64_t __attribute__((may_alias)) eight_flags;

static struct extent recent[RECENT_LINES]; /* the candidates for eviction */
static uint32_t recent_count;
static uint64_t random_state;

static size_t line_size(const struct span *span)
{
    return (size_t)1 << span->line_shift;
}

/* Goes on until a pass finds no change, so that the copy is of one moment, as a real line is. */
__attribute__((noinline)) static void fetch_changes(struct span *span, size_t line)
{
    struct extent bytes = whole_line(span, line);
    do {
        for (size_t at = bytes.start; at < bytes.end; at += sizeof(word)) {
            uint32_t next = __atomic_load_n((word *)(span->memory + at), __ATOMIC_ACQUIRE);
            uint32_t old = *(word *)(span->fetched + at);
            if (next == old)
                continue;
            *(word *)(span->fetched + at) = next;
            /* Bytes that were stored meanwhile stay. */
            uint32_t seen = old, merged;
            do {
                uint32_t stored = 0;
                for (uint32_t byte = 0xFF; byte; byte <<= 8)
                    stored |= (seen ^ old) & byte ? byte : 0;
                merged = (seen & stored) | (next & ~stored);
            } while (!__atomic_compare_exchange_n((word *)(span->view + at), &seen, merged, false,
                                                  __ATOMIC_RELAXED, __ATOMIC_RELAXED));
        }
    } while (line_is_behind(span, line));
}

YOKE_HOT void fetch(struct span *span, size_t line)
{
    if (line_is_behind(span, line))
        fetch_changes(span, line);
}

void yoke_cache_hold(struct span *span, size_t line)
{
    if (span->states[line] >= LINE_CLEAN)
        return;
    if (span->states[line] == LINE_ABSENT && line_is_behind(span, line) && !line_is_dirty(span, line))
        fetch_changes(span, line);
    span->states[line] = LINE_CLEAN;
    recent[recent_count++ % RECENT_LINES] = whole_line(span, line);
}

__attribute__((flatten)) void yoke_model_library_loads(struct span *span, size_t line)
{
    if (!yoke_model_lock())
        return;
    maybe_evict();
    yoke_cache_hold(span, line);
    yoke_model_unlock();
}

/* The site of this cache's first store to the line. */
static uint16_t own_writer(struct extent bytes)
{
    for (size_t at = bytes.start; at < bytes.end; at++) {
        if (bytes.span->stored[at])
            return bytes.span->writers[at].site;
    }
    return SITE_UNKNOWN;
}

static void check_overwriting(struct extent bytes)
{
    const struct span *span = bytes.span;
    if (!line_is_behind(span, bytes.start >> span->line_shift))
        return;
    for (size_t at = bytes.start; at < bytes.end; at++) {
        union shadow_mark writer = span->writers[at];
        if (span->memory[at] != span->fetched[at] && span->view[at] == span->fetched[at] &&
            !span->stored[at] && writer.site >= SITE_FIRST) {
            yoke_model_report(REPORT_OVERWRITTEN, own_writer(bytes), writer.site, span->view + at);
            return;
        }
    }
}

static void mark_clean(struct span *span, size_t line)
{
    if (span->states[line] != LINE_DIRTY)
        return;
    struct extent bytes = whole_line(span, line);
    union shadow_mark *writers = span->writers;
    uint8_t *stored = span->stored;
    uint16_t cache = yoke_model.cache;
    for (size_t start = bytes.start; start < bytes.end; start += sizeof(eight_flags)) {
        if (!*(eight_flags *)(stored + start))
            continue;
        for (size_t at = start; at < start + sizeof(eight_flags); at++) {
            if (stored[at] && writers[at].cache == cache)
                writers[at].dirty = false;
        }
        *(eight_flags *)(stored + start) = 0;
    }
    if (span->lines[line].dirty_in == yoke_model.cache)
        span->lines[line].dirty_in = 0;
    span->states[line] = LINE_CLEAN;
}

/* Leaves a word alone that memory has already, since a store would take its line from a processor that polls.
 */
YOKE_HOT void write_word(const word *view, word *fetched, word *memory)
{
    uint32_t value = __atomic_load_n(view, __ATOMIC_RELAXED);
    *fetched = value;
    if (__atomic_load_n(memory, __ATOMIC_RELAXED) != value)
        __atomic_store_n(memory, value, __ATOMIC_RELEASE);
}

static void write_dirty_line(struct span *span, size_t line)
{
    struct extent bytes = whole_line(span, line);
    if (span->states[line] == LINE_DIRTY)
        check_overwriting(bytes);
    mark_clean(span, line); /* first, since whoever sees the data may write the line next */
    /* A real line arrives at once. Here at least the newest word, which may publish the others, comes last.
     */
    size_t newest = (yoke_model_thread.last_store - (uintptr_t)span->view) & -sizeof(word);
    uint8_t *view = span->view, *fetched = span->fetched, *memory = span->memory;
    for (size_t start = bytes.start; start < bytes.end; start += STRIDE_BYTES) {
        if (!is_any(stride_difference(view, fetched, start) | stride_difference(view, memory, start)))
            continue;
        for (size_t at = start; at < start + STRIDE_BYTES; at += sizeof(word)) {
            if (at != newest)
                write_word((word *)(view + at), (word *)(fetched + at), (word *)(memory + at));
        }
    }
    if (newest >= bytes.start && newest < bytes.end)
        write_word((word *)(view + newest), (word *)(fetched + newest), (word *)(memory + newest));
}

YOKE_HOT void write_back(struct span *span, size_t line)
{
    if (line_is_dirty(span, line))
        write_dirty_line(span, line);
}

/* Keeps what was stored. */
YOKE_HOT void refresh(struct span *span, size_t line)
{
    bool has_work =
        span->states[line] == LINE_DIRTY || differs_from_fetched(span, line, span->view, span->memory);
    if (has_work)
        write_back(span, line);
    span->states[line] = LINE_ABSENT;
    if (has_work)
        fetch(span, line);
}

void yoke_cache_drop(struct span *span, size_t line)
{
    size_t start = line << span->line_shift;
    if (line_is_dirty(span, line))
        memcpy(span->view + start, span->fetched + start, line_size(span));
    mark_clean(span, line);
    span->states[line] = LINE_ABSENT;
    fetch(span, line);
}

void yoke_cache_draw_eviction(void)
{
    if (!random_state)
        random_state = (uint64_t)yoke_model.shadow->seed << 8 | yoke_model.core;
    random_state = random_state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    uint32_t draw = (uint32_t)(random_state >> 40);
    struct extent victim = recent[draw / STEPS_PER_EVICTION % RECENT_LINES];
    if (draw % STEPS_PER_EVICTION == 0 && victim.span)
        refresh(victim.span, victim.start >> victim.span->line_shift);
}

void yoke_cache_forget(void)
{
    memset(recent, 0, sizeof recent);
}

/* Reports the first byte that the program has stored to these lines. */
static void check_dropping(struct extent bytes)
{
    struct span *span = bytes.span;
    FOR_EACH_LINE (line, bytes) {
        struct extent whole = whole_line(span, line);
        if (!line_is_dirty(span, line))
            continue;
        for (size_t at = whole.start; at < whole.end; at++) {
            union shadow_mark writer = span->writers[at];
            bool is_dirty = span->stored[at] || span->view[at] != span->fetched[at];
            if (is_dirty) {
                yoke_model_report(REPORT_DROPPED, yoke_model_caller(),
                                  span->stored[at] ? writer.site : SITE_UNKNOWN, span->view + at);
                return;
            }
        }
    }
}

/* Gives the bytes if they are in a cached span, and then takes the lock. */
YOKE_HOT struct extent begin(const volatile void *address, size_t size)
{
    struct extent bytes = extent_of(address, size);
    if (!bytes.span || !bytes.span->cached || !yoke_model_lock())
        return (struct extent){0};
    maybe_evict();
    return bytes;
}

YOKE_HOT void apply(void (*operation)(struct span *, size_t), const volatile void *address, size_t size)
{
    struct extent bytes = begin(address, size);
    if (!bytes.span)
        return;
    size_t line = bytes.start >> bytes.span->line_shift, last = (bytes.end - 1) >> bytes.span->line_shift;
    do
        operation(bytes.span, line);
    while (line++ < last);
    yoke_model_unlock();
}

void yoke_check_write_back(const volatile void *address, size_t size)
{
    apply(write_back, address, size);
}

void yoke_check_refresh(const volatile void *address, size_t size)
{
    if (yoke_model.chunks && size && yoke_ordinary_has(address))
        yoke_ordinary_refresh(address, size);
    else
        apply(refresh, address, size);
}

/* A header that is invalidated was last written on another processor, and is about to be written here. Asking
 * for its shadow now makes those transfers overlap. */
static void prefetch_shadow(struct extent bytes)
{
    const struct span *span = bytes.span;
    if (!span || !span->cached)
        return;
    struct extent first = within_line(bytes, bytes.start >> span->line_shift);
    yoke_port_prefetch(&span->lines[bytes.start >> span->line_shift]);
    for (size_t at = first.start; at < first.end; at += 64 / sizeof(union shadow_mark)) {
        yoke_port_prefetch(&span->writers[at]);
        yoke_port_prefetch(&span->senders[at]);
    }
}

void yoke_check_invalidate(const volatile void *address, size_t size)
{
    prefetch_shadow(extent_of(address, size));
    apply(yoke_cache_drop, address, size);
}

void yoke_check_program_invalidates(const void *address, size_t size)
{
    struct extent bytes = begin(address, size);
    if (!bytes.span)
        return;
    check_dropping(bytes);
    yoke_model_unlock();
    yoke_model_thread.polled = (uintptr_t)address;
    yoke_model_thread.polled_size = size;
    yoke_model_thread.stale_since = 0;
}
