/* Which bytes a member has sent, and so may not touch. */
#include "model/model.h"

static void sum_up_senders(struct extent bytes)
{
    struct span *span = bytes.span;
    FOR_EACH_LINE(line, bytes)
    {
        struct extent whole = whole_line(span, line);
        uint16_t sent_by = 0;
        for (size_t at = whole.start; at < whole.end; at++) {
            uint16_t cache = span->senders[at].cache;
            if (cache && cache != sent_by)
                sent_by = sent_by ? SEVERAL_CACHES : cache;
        }
        span->lines[line].sent_by = sent_by;
    }
}

static void fill(union shadow_mark *marks, struct extent bytes, union shadow_mark mark)
{
    for (size_t at = bytes.start; at < bytes.end; at++)
        marks[at] = mark;
}

static void set_sender(struct extent bytes, union shadow_mark sender)
{
    fill(bytes.span->senders, bytes, sender);
    FOR_EACH_LINE(line, bytes)
    {
        struct extent part = within_line(bytes, line);
        if (part.end - part.start == (size_t)1 << bytes.span->line_shift)
            bytes.span->lines[line].sent_by = sender.cache;
        else
            sum_up_senders(part);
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
    FOR_EACH_LINE(line, bytes)
    {
        struct extent part = within_line(bytes, line);
        for (size_t at = part.start; at < part.end; at++) {
            if (bytes.span->senders[at].cache == yoke_model.cache) {
                set_sender(part, (union shadow_mark){0});
                break;
            }
        }
    }
}

void yoke_check_released(const void *address, size_t size)
{
    struct extent bytes = extent_of(address, size);
    if (!bytes.span)
        return;
    FOR_EACH_LINE(line, bytes)
    {
        if (bytes.span->lines[line].sent_by)
            set_sender(within_line(bytes, line), (union shadow_mark){0});
    }
}

void yoke_check_renewed(const void *address, size_t size)
{
    yoke_check_released(address, size);
    struct extent bytes = extent_of(address, size);
    struct span *span = bytes.span;
    if (!span || !span->cached || !yoke_model_lock())
        return;
    FOR_EACH_LINE(line, bytes)
    {
        struct extent part = within_line(bytes, line);
        for (size_t at = part.start; at < part.end; at++) {
            /* Reading first keeps the shadow of unused memory small. A living core's dirty bytes stay known.
             */
            union shadow_mark writer = span->writers[at];
            if (writer.word && !(writer.dirty && yoke_model.shadow->alive[writer.cache]))
                span->writers[at] = (union shadow_mark){.site = SITE_RENEWED};
        }
        /* Brings the view up to date for stores that no hook announces. */
        if (span->states[line] < LINE_CLEAN && !yoke_cache_is_dirty(span, line))
            yoke_cache_drop(span, line);
    }
    yoke_model_unlock();
}
