/* Takes a load or store through the cache, and reports what is wrong with it. */
#include <string.h>
#include <time.h>

#include "model/model.h"
#include "port/port.h"

/* A core that polls may look between another's store and its write-back, or just before that write-back. It
 * is a mistake only if the state lasts, and this is far longer than a scheduler keeps a process waiting. */
#define RACE_PATIENCE UINT64_C(2000000000)

static bool is_library(uint16_t site)
{
    return yoke_model.shadow->site[site].in_library;
}

static bool is_dirty_elsewhere(union shadow_mark writer)
{
    return writer.dirty && writer.cache != yoke_model.cache;
}

static void check_sent(struct extent bytes, uint16_t site)
{
    for (size_t at = bytes.start; at < bytes.end; at++) {
        union shadow_mark sender = bytes.span->senders[at];
        if (sender.cache == yoke_model.cache) {
            yoke_model_report(REPORT_SENT, site, sender.site, bytes.span->view + at);
            return;
        }
    }
}

/* Waits to see whether the writer writes the byte back before it tells anybody anything. */
static bool writes_back_in_time(const struct span *span, size_t at)
{
    const volatile struct shadow *shadow = yoke_model.shadow;
    const uint32_t *stamped = &span->lines[at >> span->line_shift].stamp.word;
    for (yoke_time end = yoke_port_now() + RACE_PATIENCE;;) {
        union shadow_stamp stamp = {.word = __atomic_load_n(stamped, __ATOMIC_ACQUIRE)};
        bool handed_over = __atomic_load_n(&shadow->thread[stamp.thread % SHADOW_THREADS].hand_overs,
                                           __ATOMIC_ACQUIRE) != stamp.hand_overs;
        union shadow_mark writer = {.word = __atomic_load_n(&span->writers[at].word, __ATOMIC_ACQUIRE)};
        if (!is_dirty_elsewhere(writer))
            return true;
        /* With a new stamp, the mark may be that of a later store. */
        handed_over &= __atomic_load_n(stamped, __ATOMIC_RELAXED) == stamp.word;
        if (handed_over || !shadow->alive[writer.cache] || yoke_port_now() > end)
            return false;
        clock_nanosleep(CLOCK_MONOTONIC, 0, &(struct timespec){.tv_nsec = 20000}, NULL);
    }
}

/* False after a report. Not under the lock, since it may wait. */
static bool check_written_back(struct extent bytes, uint16_t site)
{
    const struct span *span = bytes.span;
    for (size_t at = bytes.start; at < bytes.end; at++) {
        union shadow_mark writer = span->writers[at];
        if (!is_dirty_elsewhere(writer) || span->stored[at] || is_library(writer.site))
            continue;
        static _Thread_local uint16_t reported; /* so that a loop waits only once */
        if (writer.site != reported && writes_back_in_time(span, at))
            continue;
        reported = writer.site;
        yoke_model_report(REPORT_UNWRITTEN, site, writer.site, span->view + at);
        return false;
    }
    return true;
}

/* Whether the thread could not yet know of a newer value. */
static bool is_polling(const uint8_t *address)
{
    struct model_thread *thread = &yoke_model_thread;
    if ((uintptr_t)address - thread->polled >= thread->polled_size)
        return false;
    if (!thread->stale_since)
        thread->stale_since = yoke_port_now();
    return yoke_port_now() - thread->stale_since < RACE_PATIENCE;
}

static void check_fresh(struct extent bytes, uint16_t site)
{
    const struct span *span = bytes.span;
    for (size_t at = bytes.start; at < bytes.end; at++) {
        if (span->memory[at] == span->fetched[at] || span->view[at] != span->fetched[at] ||
            span->stored[at] || span->writers[at].site == SITE_RENEWED)
            continue;
        if (!is_polling(span->view + at))
            yoke_model_report(REPORT_STALE, site, span->writers[at].site, span->view + at);
        return;
    }
}

/* The library's hints are words that several cores store to, each alone in its line. */
static void check_only_writer(struct extent bytes, size_t line, uint16_t site)
{
    const struct span *span = bytes.span;
    uint16_t other = span->lines[line].dirty_in;
    if (other == yoke_model.cache || !yoke_model.shadow->alive[other % SHADOW_CACHES])
        return;
    struct extent whole = whole_line(bytes.span, line);
    for (size_t at = whole.start; at < whole.end; at++) {
        union shadow_mark writer = span->writers[at];
        if (is_dirty_elsewhere(writer) && writer.cache == other &&
            !(is_library(site) && is_library(writer.site))) {
            yoke_model_report(REPORT_SHARED_LINE, site, writer.site, span->view + bytes.start);
            return;
        }
    }
}

YOKE_HOT void store(struct extent bytes, size_t line, uint16_t site)
{
    check_only_writer(bytes, line, site);
    bytes.span->states[line] = LINE_DIRTY;
    note_store(bytes.span, bytes.start, bytes.end - bytes.start, site);
}

void yoke_model_library_stores(struct span *span, size_t start, size_t size, uintptr_t after)
{
    uint16_t site = yoke_model_site(after, true);
    if (!yoke_model_lock())
        return;
    size_t line = start >> span->line_shift;
    if (span->states[line] != LINE_DIRTY) {
        maybe_evict();
        yoke_cache_hold(span, line);
    }
    store((struct extent){span, start, start + size}, line, site);
    yoke_model_unlock();
}

void yoke_model_access(const volatile void *address, size_t size, enum access access, uintptr_t after)
{
    bool writes = access & ACCESS_WRITE, by_library = access & ACCESS_BY_LIBRARY;
    struct extent all = extent_of(address, size);
    struct span *span = all.span;
    if (!span)
        return;
    uint16_t site = by_library && !writes ? SITE_UNKNOWN : yoke_model_site(after, by_library);
    bool sound = !by_library;
    FOR_EACH_LINE (line, all) {
        struct extent bytes = within_line(all, line);
        if (!by_library && may_have_sent(&span->lines[line]))
            check_sent(bytes, site);
        if (span->cached && sound && !writes && span->lines[line].dirty_in)
            sound = check_written_back(bytes, site);
    }
    if (!span->cached || !yoke_model_lock())
        return;
    maybe_evict();
    FOR_EACH_LINE (line, all) {
        bool was_absent = span->states[line] == LINE_ABSENT;
        yoke_cache_hold(span, line);
        if (writes)
            store(within_line(all, line), line, site);
        else if (sound && !was_absent)
            check_fresh(within_line(all, line), site);
    }
    yoke_model_unlock();
}
