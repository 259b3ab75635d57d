/* Which bytes a member has sent, and so may not touch. */
#include "model/model.h"

static bool is_whole_line(struct extent bytes)
{
    return bytes.end - bytes.start == (size_t)1 << bytes.span->line_shift;
}

/* The loops over marks have no early exit and no bit-field, so that the compiler can use vectors. */
static uint32_t mark_of_cache(uint16_t cache)
{
    return (union shadow_mark){.cache = cache & CACHE_MASK}.word;
}

static void sum_up_senders(struct span *span, size_t line)
{
    struct extent whole = whole_line(span, line);
    const union shadow_mark *senders = span->senders;
    uint32_t field = mark_of_cache(CACHE_MASK), in_any = 0, in_all = field;
    for (size_t at = whole.start; at < whole.end; at++) {
        uint32_t cache = senders[at].word & field;
        in_any |= cache;
        in_all &= cache ? cache : field;
    }
    span->lines[line].sent_by =
        in_any && in_any != in_all ? SEVERAL_CACHES : (union shadow_mark){.word = in_any}.cache;
}

static bool has_sent_any(struct extent bytes)
{
    const union shadow_mark *senders = bytes.span->senders;
    uint32_t field = mark_of_cache(CACHE_MASK), own = mark_of_cache(yoke_model.cache), found = 0;
    for (size_t at = bytes.start; at < bytes.end; at++)
        found |= (senders[at].word & field) == own;
    return found;
}

static void fill(union shadow_mark *marks, struct extent bytes, union shadow_mark mark)
{
    for (size_t at = bytes.start; at < bytes.end; at++)
        marks[at].word = mark.word;
}

static void set_sender(struct extent bytes, union shadow_mark sender)
{
    fill(bytes.span->senders, bytes, sender);
    FOR_EACH_LINE (line, bytes) {
        struct extent part = within_line(bytes, line);
        if (is_whole_line(part))
            bytes.span->lines[line].sent_by = sender.cache;
        else
            sum_up_senders(bytes.span, line);
    }
}

void yoke_check_sent(const void *address, size_t size)
{
    struct extent bytes = extent_of(address, size);
    if (bytes.span)
        set_sender(bytes,
                   (union shadow_mark){.site = yoke_model_caller(), .cache = yoke_model.cache & CACHE_MASK});
}

/* Another member's mark stays, so that it is caught however late it touches the bytes. */
void yoke_check_received(const void *address, size_t size)
{
    struct extent bytes = extent_of(address, size);
    if (!bytes.span)
        return;
    FOR_EACH_LINE (line, bytes) {
        /* Two neighbours may have summed up a line that they share at the same time, and wrongly. */
        struct extent part = within_line(bytes, line);
        if ((may_have_sent(&bytes.span->lines[line]) || !is_whole_line(part)) && has_sent_any(part))
            set_sender(part, (union shadow_mark){0});
    }
}

void yoke_check_released(const void *address, size_t size)
{
    struct extent bytes = extent_of(address, size);
    if (!bytes.span)
        return;
    FOR_EACH_LINE (line, bytes) {
        if (bytes.span->lines[line].sent_by)
            set_sender(within_line(bytes, line), (union shadow_mark){0});
    }
}

/* For bytes within one line. Reading first keeps the shadow of unused memory small. */
static void forget_writers(struct extent bytes, struct shadow_line *line)
{
    if (is_whole_line(bytes))
        line->written = false;
    union shadow_mark *writers = bytes.span->writers, renewed = {.site = SITE_RENEWED};
    for (size_t at = bytes.start; at < bytes.end; at++) {
        union shadow_mark writer = writers[at];
        if (!writer.word || writer.word == renewed.word)
            continue;
        if (writer.dirty && yoke_model.shadow->alive[writer.cache])
            line->written = true; /* a living core's dirty bytes stay known */
        else
            writers[at] = renewed;
    }
}

void yoke_check_renewed(const void *address, size_t size)
{
    yoke_check_released(address, size);
    struct extent bytes = extent_of(address, size);
    struct span *span = bytes.span;
    if (!span || !span->cached || !yoke_model_lock())
        return;
    FOR_EACH_LINE (line, bytes) {
        if (span->lines[line].written)
            forget_writers(within_line(bytes, line), &span->lines[line]);
        /* Brings the view up to date for stores that no hook announces. */
        uint8_t state = span->states[line];
        if ((state == LINE_UNTOUCHED || (state == LINE_ABSENT && line_is_behind(span, line))) &&
            !line_is_dirty(span, line))
            yoke_cache_drop(span, line);
    }
    yoke_model_unlock();
}
