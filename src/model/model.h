/* What the model's files share.
 *
 * A program's addresses for cached memory lead to a private copy, the view, which plays the cache's data. The
 * compiler's hooks say which lines it holds and which are dirty. Code without hooks, such as the C library
 * and the kernel, still works: the view of an absent line is kept as of its invalidation, and a second copy
 * shows what was stored unannounced. */
#ifndef YOKE_MODEL_MODEL_H
#define YOKE_MODEL_MODEL_H

#include "model/shadow.h"
#include "port/check.h"
#include "port/port.h"

#pragma GCC visibility push(hidden)

#define RECENT_SITES 4096u
#define PAGE_SHIFT 12
#define LOW_PAGES (1u << (32 - PAGE_SHIFT))

enum line_state {
    LINE_UNTOUCHED, /* holds what memory had at the start, as if it had been prefetched then */
    LINE_ABSENT,
    LINE_CLEAN,
    LINE_DIRTY
};

/* The area, a region, or this core's slice of a cached memory. */
struct span {
    uint8_t *view;
    size_t size;
    bool cached; /* if not, the view is the memory itself */
    unsigned line_shift;
    uint8_t *memory;
    uint8_t *fetched; /* each line as it was last fetched or written back */
    uint8_t *stored;  /* per byte: whether a hook has seen a store since */
    uint8_t *states;  /* per line */
    union shadow_mark *writers, *senders;
    struct shadow_line *lines;
    char name[YOKE_NAME_MAX + 1];
};

struct model {
    struct shadow *shadow; /* NULL unless the run is checked */
    uint16_t cache;        /* this process's number */
    uint8_t core;
    uint32_t transfers;    /* entries in use in the list of what DMA owns */
    struct chunk **chunks; /* of ordinary.h, by address; NULL unless the default memory is cached */
    yoke_lock lock;
    struct span area;
    uint64_t recent_sites[RECENT_SITES]; /* a return address, and below it the site */
    struct span *by_page[LOW_PAGES];     /* the other spans all lie below 4 GiB */
};
extern struct model yoke_model;

struct model_thread {
    bool inside;
    yoke_port_key key;
    uint16_t number;
    uint32_t library_depth;
    uintptr_t library_caller; /* where the program last called the library */
    uintptr_t last_store;
    /* What the thread has invalidated, as long as it has looked at nothing else that is shared. */
    uintptr_t polled, polled_size;
    yoke_time stale_since;
};
extern _Thread_local struct model_thread yoke_model_thread;
void yoke_model_number_thread(void);

enum access {
    ACCESS_READ = 0,
    ACCESS_WRITE = 1,
    ACCESS_BY_LIBRARY = 2
};

static inline struct span *span_at(uintptr_t address, bool with_area)
{
    if (with_area && address - (uintptr_t)yoke_model.area.view < yoke_model.area.size)
        return &yoke_model.area;
    struct span *span = address >> PAGE_SHIFT < LOW_PAGES ? yoke_model.by_page[address >> PAGE_SHIFT] : NULL;
    return span && address - (uintptr_t)span->view < span->size ? span : NULL;
}

/* The part of some bytes that lies in the span of the first, as offsets. */
struct extent {
    struct span *span; /* or NULL */
    size_t start, end;
};

static inline struct extent extent_of(const volatile void *address, size_t size)
{
    struct span *span = size ? span_at((uintptr_t)address, true) : NULL;
    if (!span)
        return (struct extent){0};
    size_t start = (uintptr_t)address - (uintptr_t)span->view;
    return (struct extent){span, start, size < span->size - start ? start + size : span->size};
}

#define FOR_EACH_LINE(line, extent)                                 \
    for (size_t line = (extent).start >> (extent).span->line_shift; \
         (line) << (extent).span->line_shift < (extent).end; (line)++)

static inline struct extent whole_line(struct span *span, size_t line)
{
    return (struct extent){span, line << span->line_shift, (line + 1) << span->line_shift};
}

static inline struct extent within_line(struct extent extent, size_t line)
{
    struct extent whole = whole_line(extent.span, line);
    return (struct extent){extent.span, extent.start > whole.start ? extent.start : whole.start,
                           extent.end < whole.end ? extent.end : whole.end};
}

#define STRIDE_BYTES 32u /* the shortest line */

/* Sets bits where a stride of two of a span's copies differs. */
typedef uint64_t __attribute__((vector_size(STRIDE_BYTES / 2), may_alias, aligned(1))) lanes;
YOKE_HOT lanes stride_difference(const uint8_t *one, const uint8_t *other, size_t at)
{
    const lanes *left = (const lanes *)(one + at), *right = (const lanes *)(other + at);
    return (left[0] ^ right[0]) | (left[1] ^ right[1]);
}

YOKE_HOT bool is_any(lanes bits)
{
    return bits[0] | bits[1];
}

/* Whether either copy of a line differs from the line as fetched. The default size gets no loop. */
YOKE_HOT bool differs_from_fetched(const struct span *span, size_t line, const uint8_t *one,
                                   const uint8_t *other)
{
    size_t start = line << span->line_shift, size = (size_t)1 << span->line_shift;
    lanes difference = {0};
    if (size == YOKE_WIRE_LINE) {
        for (size_t at = 0; at < YOKE_WIRE_LINE; at += STRIDE_BYTES)
            difference |= stride_difference(one, span->fetched, start + at) |
                          stride_difference(other, span->fetched, start + at);
        return is_any(difference);
    }
    for (size_t at = start; at < start + size; at += STRIDE_BYTES)
        difference |= stride_difference(one, span->fetched, at) | stride_difference(other, span->fetched, at);
    return is_any(difference);
}

YOKE_HOT bool line_is_dirty(const struct span *span, size_t line)
{
    return span->states[line] == LINE_DIRTY || differs_from_fetched(span, line, span->view, span->view);
}

/* Whether memory has changed since the line was fetched. */
YOKE_HOT bool line_is_behind(const struct span *span, size_t line)
{
    return differs_from_fetched(span, line, span->memory, span->memory);
}

static inline bool may_have_sent(const struct shadow_line *line)
{
    return line->sent_by == yoke_model.cache || line->sent_by == SEVERAL_CACHES;
}

/* Follows what a thread may have told other cores, and what it may have learnt from them. */
static inline void note_access(uintptr_t address, const struct span *span, enum access access)
{
    struct model_thread *thread = &yoke_model_thread;
    if (address - thread->polled >= thread->polled_size)
        thread->polled_size = 0;
    if (access & ACCESS_WRITE) {
        if (!thread->number)
            yoke_model_number_thread();
        thread->last_store = address;
        if (access & ACCESS_BY_LIBRARY || !span->cached)
            yoke_model.shadow->thread[thread->number].hand_overs++;
    }
}

/* The lock covers this process's cache: every change to a line's state or to its writers' marks is made under
 * it. It is refused to a signal handler that interrupts the model, whose accesses then count as unannounced.
 */
YOKE_HOT bool yoke_model_lock(void)
{
    struct model_thread *thread = &yoke_model_thread;
    if (thread->inside)
        return false;
    yoke_port_mask_interrupts(); /* no task switch */
    thread->inside = true;
    yoke_port_light_fence();
    thread->key = yoke_lock_enter(&yoke_model.lock, YOKE_LOCK_MODEL);
    return true;
}

YOKE_HOT void yoke_model_unlock(void)
{
    yoke_lock_leave(&yoke_model.lock, YOKE_LOCK_MODEL, yoke_model_thread.key);
    yoke_port_light_fence();
    yoke_model_thread.inside = false;
    yoke_port_unmask_interrupts(0);
}

/* For bytes within one dirty line, with the lock held. */
YOKE_HOT void note_store(struct span *span, size_t start, size_t size, uint16_t site)
{
    struct shadow_line *line = &span->lines[start >> span->line_shift];
    union shadow_mark mark = {.site = site, .cache = yoke_model.cache & CACHE_MASK, .dirty = true};
    union shadow_mark *writers = span->writers + start;
    uint16_t thread = yoke_model_thread.number;
    union shadow_stamp stamp = {.thread = thread, .hand_overs = yoke_model.shadow->thread[thread].hand_overs};
    line->dirty_in = yoke_model.cache;
    line->written = true;
    __atomic_store_n(&line->stamp.word, stamp.word, __ATOMIC_RELAXED);
    __atomic_thread_fence(__ATOMIC_RELEASE); /* whoever sees a mark judges it by this stamp */
    for (size_t at = 0; at < size; at++)
        writers[at].word = mark.word;
    __builtin_memset(span->stored + start, true, size);
}

/* process.c */
void *yoke_model_map_zeros(void *address, size_t size); /* NULL for anywhere; ends the process if it fails */

/* sites.c. `after` is a return address. */
uint16_t yoke_model_find_site(uintptr_t after, bool in_library);
uint16_t yoke_model_caller(void); /* of the library */
void yoke_model_report(enum report_kind kind, uint16_t site, uint16_t earlier_site, const void *address);

YOKE_HOT uint16_t yoke_model_site(uintptr_t after, bool in_library)
{
    uint64_t known = __atomic_load_n(&yoke_model.recent_sites[after % RECENT_SITES], __ATOMIC_RELAXED);
    return known >> 16 == after ? (uint16_t)known : yoke_model_find_site(after, in_library);
}

/* cache.c. The first takes the lock, and the others need it. */
void yoke_model_library_loads(struct span *span, size_t line);
void yoke_cache_hold(struct span *span, size_t line);
void yoke_cache_drop(struct span *span, size_t line);
void yoke_cache_draw_eviction(void);
void yoke_cache_forget(void);

YOKE_HOT void maybe_evict(void)
{
    if (yoke_model.shadow->seed)
        yoke_cache_draw_eviction();
}

/* access.c: all that a hook cannot settle at a glance. The first is for bytes within one cached line. */
void yoke_model_library_stores(struct span *span, size_t start, size_t size, uintptr_t after);
void yoke_model_access(const volatile void *address, size_t size, enum access access, uintptr_t after);

/* transfers.c */
void yoke_model_check_transfers(uintptr_t address, size_t size, bool writes, uintptr_t after);

#pragma GCC visibility pop

#endif
