#include "host/trace/export.h"

#include <errno.h>
#include <sys/param.h>

#include "host/trace/latency.h"
#include "host/trace/timeline.h"

enum {
    RECORDS_PER_LOOK = 4096,
    FASTEST_JOURNEY = 50 /* nanoseconds; it keeps a put before its get where rounding would not */
};

struct exporter {
    struct recording *recording;
    struct channels *channels;
    FILE *file;
    struct timeline *timeline; /* NULL in the passes that only refine the clocks */
    void (*progress)(int percent);
    int percent;
    uint64_t work, done; /* in slots; writing one out counts for more */
    uint64_t records;
};

#define WRITING_WEIGHT 8u

/* A get is a sighting of its put, and often a closer one than the recorder's. */
static void refine_clock(void *context, const struct journey *journey)
{
    struct trace_writer *writers = ((struct exporter *)context)->recording->writers;
    if (!writers[journey->put.writer].thread && journey->put.writer != journey->get.writer)
        foreign_clock_bound(&writers[journey->put.writer].clock, journey->put.stamp,
                            journey->get.time - FASTEST_JOURNEY);
}

static void report_journey(void *context, const struct journey *journey)
{
    timeline_add_arrow(((struct exporter *)context)->timeline, journey);
    latency_add(journey);
}

static void show_progress(struct exporter *exporter, uint64_t done)
{
    int percent = exporter->work ? (int)(done * 100 / exporter->work) : 100;
    if (percent > exporter->percent)
        exporter->progress(exporter->percent = percent);
}

static bool make_pass(struct exporter *exporter)
{
    struct recording *recording = exporter->recording;
    for (uint32_t writer = 0; writer < recording->writer_count; writer++)
        if (!recording->writers[writer].thread)
            foreign_clock_settle(&recording->writers[writer].clock);
    uint64_t weight = exporter->timeline ? WRITING_WEIGHT : 1;
    struct merge *merge = merge_open(recording);
    struct journeys *journeys = journeys_open(recording, exporter->channels,
                                              exporter->timeline ? report_journey : refine_clock, exporter);
    exporter->records = 0;
    for (const struct trace_record *record; (record = merge_next(merge));) {
        if (exporter->timeline)
            timeline_add(exporter->timeline, record);
        journeys_see(journeys, record);
        if (++exporter->records % RECORDS_PER_LOOK)
            continue;
        if (ferror(exporter->file))
            break;
        show_progress(exporter, exporter->done + weight * merge_progress(merge));
    }
    exporter->done += weight * recording->slots;
    journeys_close(journeys);
    return merge_close(merge);
}

/* One makes firmware agree with Linux, and a second with other firmware. */
static uint32_t count_refining_passes(const struct recording *recording)
{
    uint64_t cores = 0;
    for (uint32_t writer = 0; writer < recording->writer_count; writer++)
        if (!recording->writers[writer].thread)
            cores |= UINT64_C(1) << recording->writers[writer].core % YOKE_CORES_MAX;
    return (uint32_t)MIN(__builtin_popcountll(cores), 2);
}

static json_t *summarize(const struct exporter *exporter)
{
    const struct recording *recording = exporter->recording;
    json_t *rows = json_array();
    for (const struct channel *channel = channels_first(exporter->channels); channel; channel = channel->next)
        if (channel->latency)
            json_array_append_new(rows, latency_describe(recording, channel));
    uint64_t overwritten = MAX(recording->written, exporter->records) - exporter->records;
    uint64_t lost = overwritten + recording->unrecorded;
    return json_pack("{sI sI sI so}", "records", (json_int_t)exporter->records, "lost", (json_int_t)lost,
                     "lost_without_ring", (json_int_t)recording->unrecorded, "latencies", rows);
}

json_t *export_trace(struct recording *recording, FILE *file, void (*progress)(int percent))
{
    uint32_t passes = count_refining_passes(recording);
    struct exporter exporter = {.recording = recording,
                                .channels = channels_open(recording),
                                .file = file,
                                .progress = progress,
                                .work = (passes + WRITING_WEIGHT) * recording->slots};
    for (; passes; passes--)
        make_pass(&exporter);
    exporter.timeline = timeline_open(recording, exporter.channels, file);
    bool was_read = make_pass(&exporter);
    json_t *summary = summarize(&exporter);
    timeline_close(exporter.timeline, summary);
    bool was_written = fflush(file) == 0 && !ferror(file);
    int error = was_written ? EIO : errno;
    channels_close(exporter.channels);
    if (was_read && was_written) {
        show_progress(&exporter, exporter.work);
        return summary;
    }
    json_decref(summary);
    errno = error;
    return NULL;
}
