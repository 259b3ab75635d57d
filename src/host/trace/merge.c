#include "host/trace/merge.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "host/allocated.h"

struct source {
    FILE *spool;
    struct trace_record record;
};

struct merge {
    const struct recording *recording;
    struct source *sources;
    struct source **heap; /* those that have a record, the earliest first */
    size_t count;
    bool has_given; /* the first one's record */
    bool failed;
    uint64_t slots;
};

static void stamp(const struct recording *recording, struct trace_record *record,
                  const struct yoke_wire_trace_slot *slot)
{
    const struct trace_writer *writer = &recording->writers[record->writer];
    record->stamp = yoke_trace_stamp(slot);
    int64_t time = writer->thread ? host_clock_convert(&recording->clock, record->stamp)
                                  : foreign_clock_convert(&writer->clock, record->stamp);
    record->time = MAX(time, record->time + TRACE_STEP);
}

/* The limit on a name may fall within a character, which would make all of it invalid UTF-8. */
static void drop_cut_character(char name[YOKE_TRACE_NAME_MAX + 1])
{
    for (unsigned bytes = 1; bytes <= 3; bytes++) {
        char *first = name + YOKE_TRACE_NAME_MAX - bytes;
        unsigned starts_longer = 0xFFu << (7 - bytes) & 0xFFu;
        if ((uint8_t)*first >= starts_longer)
            *first = '\0';
    }
}

/* A record that has lost a piece of its name, or is of no known kind, is skipped, and so counts as lost. */
static bool advance(struct merge *merge, struct source *source)
{
    struct trace_record *record = &source->record;
    size_t length = 0;
    record->follows_gap = false;
    for (struct yoke_wire_trace_slot slot; fread_unlocked(&slot, sizeof slot, 1, source->spool) == 1;) {
        merge->slots++;
        uint32_t kind = slot.kind & UINT8_MAX;
        if (kind == YOKE_TRACE_TEXT && length < YOKE_TRACE_NAME_MAX) {
            const uint32_t words[] = {slot.time, slot.subject, slot.detail};
            memcpy(record->name + length, words, sizeof words);
            length += sizeof words;
            continue;
        }
        bool has_name = kind >= YOKE_TRACE_BEGIN;
        if (kind < YOKE_TRACE_TEXT && (!has_name || slot.subject <= length)) {
            record->kind = kind;
            record->subject = slot.subject;
            record->detail = slot.detail;
            record->name[has_name ? slot.subject : 0] = '\0';
            if (has_name && slot.subject == YOKE_TRACE_NAME_MAX)
                drop_cut_character(record->name);
            stamp(merge->recording, record, &slot);
            return true;
        }
        length = 0;
        if (kind == YOKE_TRACE_TASK)
            record->task = slot.subject;
        else if (kind == SPOOL_WRITER && slot.subject < merge->recording->writer_count)
            *record = (struct trace_record){.writer = slot.subject, .time = -TRACE_STEP};
        else
            record->follows_gap = true;
    }
    merge->failed |= ferror(source->spool) != 0;
    return false;
}

static void sink(struct merge *merge, size_t place)
{
    struct source **heap = merge->heap;
    for (size_t child; (child = 2 * place + 1) < merge->count; place = child) {
        child += child + 1 < merge->count && heap[child + 1]->record.time < heap[child]->record.time;
        if (heap[place]->record.time <= heap[child]->record.time)
            return;
        struct source *later = heap[place];
        heap[place] = heap[child];
        heap[child] = later;
    }
}

struct merge *merge_open(const struct recording *recording)
{
    struct merge *merge = allocated(malloc(sizeof *merge));
    *merge = (struct merge){.recording = recording,
                            .sources = allocated(calloc(recording->rings, sizeof *merge->sources)),
                            .heap = allocated(calloc(recording->rings, sizeof(struct source *)))};
    for (uint32_t ring = 0; ring < recording->rings; ring++) {
        struct source *source = &merge->sources[ring];
        source->spool = recording->spools[ring];
        if (!source->spool)
            continue;
        fflush(source->spool); /* what a full disk refuses counts as lost */
        rewind(source->spool);
        if (advance(merge, source))
            merge->heap[merge->count++] = source;
    }
    for (size_t place = merge->count / 2; place--;)
        sink(merge, place);
    return merge;
}

const struct trace_record *merge_next(struct merge *merge)
{
    if (merge->has_given) {
        if (!advance(merge, merge->heap[0]))
            merge->heap[0] = merge->heap[--merge->count];
        sink(merge, 0);
    }
    merge->has_given = merge->count > 0;
    return merge->count ? &merge->heap[0]->record : NULL;
}

uint64_t merge_progress(const struct merge *merge)
{
    return merge->slots;
}

bool merge_close(struct merge *merge)
{
    bool sound = !merge->failed;
    free(merge->sources);
    free(merge->heap);
    free(merge);
    return sound;
}
