/* The path of every load and store of an instrumented program. It settles the usual ones in line, and loads
 * without a lock. */
#ifndef YOKE_MODEL_HOOKS_H
#define YOKE_MODEL_HOOKS_H

#include "model/ordinary.h"
#include "model/profile/native.h"

#define HOOK_INLINE static inline __attribute__((always_inline))
#define AFTER ((uintptr_t)__builtin_return_address(0))

/* Whether an access within one line changes no line's state, and can give no report. */
HOOK_INLINE bool is_harmless(const struct span *span, size_t start, size_t size, enum access access)
{
    size_t number = start >> span->line_shift;
    const struct shadow_line *line = &span->lines[number];
    if (!(access & ACCESS_BY_LIBRARY) && may_have_sent(line))
        return false;
    if (!span->cached)
        return true;
    if (access & ACCESS_WRITE)
        return span->states[number] == LINE_DIRTY && line->dirty_in == yoke_model.cache;
    if (span->states[number] < LINE_CLEAN)
        return false;
    return access & ACCESS_BY_LIBRARY ||
           ((!line->dirty_in || line->dirty_in == yoke_model.cache) &&
            __builtin_memcmp(span->memory + start, span->fetched + start, size) == 0);
}

/* Looks and marks under the lock. Marks that came after another thread's write-back would stay for ever. */
HOOK_INLINE void store_in_line(struct span *span, size_t start, size_t size, uintptr_t after)
{
    uint16_t site = yoke_model_site(after, false);
    bool harmless = false;
    if (yoke_model_lock()) {
        harmless = is_harmless(span, start, size, ACCESS_WRITE);
        if (harmless)
            note_store(span, start, size, site);
        yoke_model_unlock();
    }
    if (!harmless)
        yoke_model_access(span->view + start, size, ACCESS_WRITE, after);
}

HOOK_INLINE void on_span(struct span *span, uintptr_t address, size_t size, enum access access,
                         uintptr_t after)
{
    size_t start = address - (uintptr_t)span->view;
    note_access(address, span, access);
    if (__builtin_expect((start ^ (start + size - 1)) >> span->line_shift != 0, 0)) {
        yoke_model_access((const void *)address, size, access, after);
    } else if (access & ACCESS_WRITE && span->cached) {
        if (access & ACCESS_BY_LIBRARY)
            yoke_model_library_stores(span, start, size, after);
        else
            store_in_line(span, start, size, after);
    } else if (__builtin_expect(!is_harmless(span, start, size, access), 0)) {
        if (access & ACCESS_BY_LIBRARY)
            yoke_model_library_loads(span, start >> span->line_shift);
        else
            yoke_model_access((const void *)address, size, access, after);
    }
}

HOOK_INLINE void check_access(const volatile void *address, size_t size, enum access access, uintptr_t after)
{
    if (!size)
        return;
    if (!(access & ACCESS_BY_LIBRARY) && __builtin_expect(yoke_model.transfers != 0, 0))
        yoke_model_check_transfers((uintptr_t)address, size, access & ACCESS_WRITE, after);
    struct span *span = span_at((uintptr_t)address, access & ACCESS_BY_LIBRARY);
    if (span)
        on_span(span, (uintptr_t)address, size, access, after);
    else if (!(access & ACCESS_BY_LIBRARY) && yoke_model.chunks &&
             (access & ACCESS_WRITE || !ordinary_is_held((uintptr_t)address, size)))
        yoke_ordinary_access((uintptr_t)address, size, access & ACCESS_WRITE, after);
}

HOOK_INLINE void on_access(const volatile void *address, size_t size, enum access access, uintptr_t after)
{
    if (yoke_profile_is_on && size)
        profile_access(address, size, access, after);
    else
        check_access(address, size, access, after);
}

#endif
