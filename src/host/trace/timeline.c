/* The document is too large for a tree in memory, so Jansson only quotes its strings. */
#include "host/trace/timeline.h"

#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include <yoke/error.h>

#include "host/allocated.h"

enum {
    QUOTED_NAMES = 256,
    NAMED_DEPTH = 64 /* bounds the memory for a program that never ends its spans */
};

struct track {
    uint32_t writer;
    uint32_t task;
    uint32_t core;
    uint32_t number;
    uint32_t depth; /* of open spans */
    char *span_names[NAMED_DEPTH];
    yoke_handle awaited_gate;
    char place[48]; /* its "pid" and "tid" */
    struct track *next_of_writer;
};

struct thread {
    struct track *tracks;
    struct track *current;
    struct track *sleeper; /* NULL while it is awake */
    int64_t asleep_since;
    int64_t last_time;
    uint32_t boot;
    uint32_t tasks;
};

struct timeline {
    const struct recording *recording;
    struct channels *channels;
    FILE *file;
    struct thread *threads; /* by writer */
    void *tracks;
    uint32_t track_count;
    uint64_t arrows;
    struct {
        char plain[YOKE_TRACE_NAME_MAX + 1];
        char *quoted;
    } names[QUOTED_NAMES];
};

static const char *quote(struct timeline *timeline, const char *name)
{
    uint32_t hash = 0;
    for (const char *byte = name; *byte; byte++)
        hash = hash * 31 + (uint8_t)*byte;
    __auto_type entry = &timeline->names[hash % QUOTED_NAMES];
    if (!entry->quoted || strcmp(entry->plain, name) != 0) {
        free(entry->quoted);
        entry->quoted = trace_quote(name);
        snprintf(entry->plain, sizeof entry->plain, "%s", name);
    }
    return entry->quoted;
}

static int compare_tracks(const void *one, const void *other)
{
    const struct track *left = one, *right = other;
    if (left->writer != right->writer)
        return left->writer < right->writer ? -1 : 1;
    return (left->task > right->task) - (left->task < right->task);
}

static void name_track(struct timeline *timeline, const struct track *track)
{
    const struct trace_writer *writer = &timeline->recording->writers[track->writer];
    struct thread *thread = &timeline->threads[track->writer];
    char name[80];
    size_t length =
        (size_t)(writer->thread ? snprintf(name, sizeof name, "%s %u",
                                           *writer->name ? writer->name : "thread", writer->thread)
                                : snprintf(name, sizeof name, "firmware %u", thread->boot));
    if (track->task % 2)
        snprintf(name + length, sizeof name - length, ", scheduler");
    else if (track->task)
        snprintf(name + length, sizeof name - length, ", task %u", ++thread->tasks);
    fprintf(timeline->file, ",\n{\"ph\":\"M\",%s,\"name\":\"thread_name\",\"args\":{\"name\":%s}}",
            track->place, quote(timeline, name));
}

static struct track *track_of(struct timeline *timeline, uint32_t writer, uint32_t task)
{
    struct thread *thread = &timeline->threads[writer];
    if (thread->current && thread->current->task == task)
        return thread->current;
    struct track **found =
        tfind(&(struct track){.writer = writer, .task = task}, &timeline->tracks, compare_tracks);
    if (found)
        return thread->current = *found;
    struct track *track = allocated(malloc(sizeof *track));
    /* Viewers take a thread that has its process's number for the main one. */
    *track = (struct track){.writer = writer,
                            .task = task,
                            .core = timeline->recording->writers[writer].core,
                            .number = YOKE_CORES_MAX + 2 + timeline->track_count++,
                            .next_of_writer = thread->tracks};
    snprintf(track->place, sizeof track->place, "\"pid\":%u,\"tid\":%u", track->core + 1, track->number);
    allocated(tsearch(track, &timeline->tracks, compare_tracks));
    name_track(timeline, track);
    return thread->current = thread->tracks = track;
}

/* The caller adds further keys, and the closing brace. */
static void begin_event(struct timeline *timeline, char phase, const struct track *track, int64_t time)
{
    time = MAX(time, 0);
    fprintf(timeline->file, ",\n{\"ph\":\"%c\",%s,\"ts\":%" PRId64 ".%03d", phase, track->place, time / 1000,
            (int)(time % 1000));
}

/* A slice and not an instant, because arrows join only slices. `rest` is the name's end and closing quote. */
static void begin_moment(struct timeline *timeline, const struct track *track, int64_t time,
                         const char *category, const char *verb, const char *rest)
{
    begin_event(timeline, 'X', track, time);
    fprintf(timeline->file, ",\"dur\":0.001,\"cat\":\"%s\",\"name\":\"%s%s", category, verb, rest);
}

/* The format lets an end go without its span's name, but Chrome's developer tools then refuse the file. */
static void end_span(struct timeline *timeline, struct track *track, int64_t time)
{
    begin_event(timeline, 'E', track, time);
    if (--track->depth >= NAMED_DEPTH)
        return;
    fprintf(timeline->file, ",\"cat\":\"user\",\"name\":%s", track->span_names[track->depth]);
    free(track->span_names[track->depth]);
}

static void end_spans(struct timeline *timeline, struct thread *thread)
{
    for (struct track *track = thread->tracks; track; track = track->next_of_writer) {
        while (track->depth) {
            end_span(timeline, track, thread->last_time + 1);
            fputs(",\"args\":{\"unfinished\":true}}", timeline->file);
        }
    }
}

static void end_sleep(struct timeline *timeline, struct thread *thread, int64_t time)
{
    int64_t slept = time - thread->asleep_since;
    begin_event(timeline, 'X', thread->sleeper, thread->asleep_since);
    fprintf(timeline->file, ",\"dur\":%" PRId64 ".%03d,\"cat\":\"wait\",\"name\":\"asleep\"}", slept / 1000,
            (int)(slept % 1000));
    thread->sleeper = NULL;
}

static void add_transfer(struct timeline *timeline, const struct track *track,
                         const struct trace_record *record)
{
    struct channel *channel = channels_find(timeline->channels, record->subject);
    static const char *const verbs[] = {"put ", "get ", "send ", "take "};
    channel->puts += record->kind == YOKE_TRACE_PUT || record->kind == YOKE_TRACE_EVENT_SEND;
    begin_moment(timeline, track, record->time, channel->kind, verbs[record->kind], channel->quoted);
    if (channel_is_stream(channel))
        fprintf(timeline->file, ",\"args\":{\"position\":%u}", record->detail);
}

/* Gates and DMA need not nest with spans, so they are the format's asynchronous events. */
static void add_gate(struct timeline *timeline, const struct track *track, const struct trace_record *record,
                     char phase, const char *verb)
{
    begin_event(timeline, phase, track, record->time);
    fprintf(timeline->file, ",\"cat\":\"gate\",\"id\":\"%c%u.%x\",\"name\":\"%s %s", *verb, track->number,
            record->subject, verb, channels_find(timeline->channels, record->subject)->quoted);
}

static void add_dma(struct timeline *timeline, const struct track *track, const struct trace_record *record)
{
    bool starts = record->kind == YOKE_TRACE_DMA_START;
    begin_event(timeline, starts ? 'b' : 'e', track, record->time);
    fprintf(timeline->file, ",\"cat\":\"dma\",\"id\":\"d%u.%x\",\"name\":\"DMA %u\"",
            timeline->recording->writers[record->writer].member, record->subject,
            record->subject & UINT8_MAX);
    if (starts)
        fprintf(timeline->file, ",\"args\":{\"bytes\":%u}", record->detail);
    else if (record->detail)
        fprintf(timeline->file, ",\"args\":{\"error\":%s}",
                quote(timeline, yoke_error_text((int)record->detail)));
}

static void add_users(struct timeline *timeline, struct track *track, const struct trace_record *record)
{
    const char *name = quote(timeline, record->name);
    if (record->kind == YOKE_TRACE_MARK) {
        begin_event(timeline, 'i', track, record->time);
        fprintf(timeline->file, ",\"cat\":\"user\",\"name\":%s,\"args\":{\"value\":%u}", name,
                record->detail);
    } else if (record->kind == YOKE_TRACE_VALUE) {
        begin_event(timeline, 'C', track, record->time);
        fprintf(timeline->file, ",\"cat\":\"user\",\"name\":%s,\"args\":{\"value\":%d}", name,
                (int)record->detail);
    } else {
        if (track->depth < NAMED_DEPTH)
            track->span_names[track->depth] = allocated(strdup(name));
        track->depth++;
        begin_event(timeline, 'B', track, record->time);
        fprintf(timeline->file, ",\"cat\":\"user\",\"name\":%s", name);
    }
}

/* Leaves an event open if it returns true. */
static bool add_event(struct timeline *timeline, struct track *track, const struct trace_record *record)
{
    const struct recording *recording = timeline->recording;
    bool awaited = track->awaited_gate == record->subject;
    switch (record->kind) {
    case YOKE_TRACE_PUT:
    case YOKE_TRACE_GET:
    case YOKE_TRACE_EVENT_SEND:
    case YOKE_TRACE_EVENT_TAKE:
        add_transfer(timeline, track, record);
        return true;
    case YOKE_TRACE_DOORBELL:
        begin_moment(timeline, track, record->time, "wait", "doorbell", "\"");
        fprintf(
            timeline->file, ",\"args\":{\"to\":%s}",
            quote(timeline,
                  recording->core_names[recording->member_cores[record->subject % YOKE_WIRE_MEMBERS_MAX]]));
        return true;
    case YOKE_TRACE_SLEEP:
        timeline->threads[record->writer].sleeper = track;
        timeline->threads[record->writer].asleep_since = record->time;
        return false;
    case YOKE_TRACE_WAKE:
        begin_moment(timeline, track, record->time, "wait", "wake-up", "\"");
        return true;
    case YOKE_TRACE_GATE_WAIT:
        track->awaited_gate = record->subject;
        add_gate(timeline, track, record, 'b', "wait for");
        return true;
    case YOKE_TRACE_GATE_GIVE_UP:
    case YOKE_TRACE_GATE_ENTER:
        if (awaited) {
            track->awaited_gate = YOKE_NO_HANDLE;
            add_gate(timeline, track, record, 'e', "wait for");
            putc('}', timeline->file);
        }
        if (record->kind == YOKE_TRACE_GATE_GIVE_UP)
            return false;
        add_gate(timeline, track, record, 'b', "hold");
        return true;
    case YOKE_TRACE_GATE_LEAVE:
        add_gate(timeline, track, record, 'e', "hold");
        return true;
    case YOKE_TRACE_DMA_START:
    case YOKE_TRACE_DMA_END:
        add_dma(timeline, track, record);
        return true;
    case YOKE_TRACE_END:
        if (!track->depth)
            return false; /* it began before the trace, or in a gap */
        end_span(timeline, track, record->time);
        return true;
    default:
        add_users(timeline, track, record);
        return true;
    }
}

void timeline_add(struct timeline *timeline, const struct trace_record *record)
{
    struct thread *thread = &timeline->threads[record->writer];
    struct track *track = track_of(timeline, record->writer, record->task);
    if (record->follows_gap) {
        thread->sleeper = NULL;
        end_spans(timeline, thread);
        begin_event(timeline, 'i', track, record->time);
        fputs(",\"cat\":\"trace\",\"name\":\"records lost before this\"}", timeline->file);
    }
    if (thread->sleeper)
        end_sleep(timeline, thread, record->time - 1);
    if (add_event(timeline, track, record))
        putc('}', timeline->file);
    thread->last_time = record->time;
}

void timeline_add_arrow(struct timeline *timeline, const struct journey *journey)
{
    const struct journey_end *ends[] = {&journey->put, &journey->get};
    timeline->arrows++;
    for (int end = 0; end < 2; end++) {
        begin_event(timeline, end ? 'f' : 's', track_of(timeline, ends[end]->writer, ends[end]->task),
                    ends[end]->time);
        fprintf(timeline->file, "%s,\"id\":%" PRIu64 ",\"cat\":\"%s\",\"name\":\"%s}",
                end ? ",\"bp\":\"e\"" : "", timeline->arrows, journey->channel->kind,
                journey->channel->quoted);
    }
}

struct timeline *timeline_open(const struct recording *recording, struct channels *channels, FILE *file)
{
    struct timeline *timeline = allocated(calloc(1, sizeof *timeline));
    timeline->recording = recording;
    timeline->channels = channels;
    timeline->file = file;
    timeline->threads = allocated(calloc(recording->writer_count + 1, sizeof *timeline->threads));
    uint32_t boots[YOKE_CORES_MAX + 1] = {0};
    for (uint32_t writer = 0; writer < recording->writer_count; writer++)
        timeline->threads[writer].boot = ++boots[recording->writers[writer].core];
    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", file);
    for (uint32_t core = 0; core <= recording->cores; core++)
        fprintf(file, "%s\n{\"ph\":\"M\",\"pid\":%u,\"name\":\"process_name\",\"args\":{\"name\":%s}}",
                core ? "," : "", core + 1, quote(timeline, recording->core_names[core]));
    return timeline;
}

void timeline_close(struct timeline *timeline, const json_t *summary)
{
    for (uint32_t writer = 0; writer < timeline->recording->writer_count; writer++) {
        struct thread *thread = &timeline->threads[writer];
        if (thread->sleeper) /* nothing tells how long */
            end_sleep(timeline, thread, thread->asleep_since + 1);
        end_spans(timeline, thread);
    }
    fputs("\n],\"yoke\":", timeline->file);
    json_dumpf(summary, timeline->file, JSON_COMPACT | JSON_ENSURE_ASCII);
    fputs("}\n", timeline->file);
    for (size_t index = 0; index < QUOTED_NAMES; index++)
        free(timeline->names[index].quoted);
    tdestroy(timeline->tracks, free);
    free(timeline->threads);
    free(timeline);
}
