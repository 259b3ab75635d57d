/* The reading end of the trace rings. The recorder is no member, and like one trusts nothing that it reads.
 */
#include "host/trace/recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/shared.h"
#include "base/trace.h"
#include "host/allocated.h"

enum {
    PIECE_SLOTS = 4096,
    PAUSE_MICROSECONDS = 1000,
    BUSY_SHARE = 16, /* a ring that had filled by one such part is looked at again without a pause */
    /* Nanoseconds. A probe rings firmware and watches its ring, to see a record the moment that it appears.
     */
    PROBE_PATIENCE = 300000,
    PROBE_EVERY = 100000000,
    EAGER_PROBES = 8, /* of a new boot, at every drain */
};

#define NO_WRITER UINT32_MAX

struct cursor {
    uint32_t tail;
    uint32_t records;
    uint32_t writers; /* the ring's count when `writer` began */
    uint32_t writer;
    bool has_gap;
    uint32_t probes;
    int64_t probe_at;
};

struct recorder {
    struct recording recording;
    struct trace_link link;
    const char *folder;
    char *area;
    struct yoke_wire_layout layout;
    uint32_t unrecorded;
    struct cursor *cursors;
    int error; /* errno of the first failure with a spool */
    struct yoke_wire_trace_slot piece[PIECE_SLOTS];
};

static uint32_t load(const yoke_word *word)
{
    return __atomic_load_n(word, __ATOMIC_ACQUIRE);
}

static struct yoke_wire_header *header_of(const struct recorder *recorder)
{
    return (struct yoke_wire_header *)recorder->area;
}

static struct yoke_wire_trace_ring *ring_of(const struct recorder *recorder, uint32_t index)
{
    return (struct yoke_wire_trace_ring *)(recorder->area + recorder->layout.trace_table) + index;
}

static const volatile struct yoke_wire_trace_slot *slot_of(const struct recorder *recorder, uint32_t index,
                                                           uint32_t position)
{
    const struct yoke_wire_trace_slot *slots =
        (const void *)(recorder->area + yoke_trace_slots_offset(&recorder->layout, index));
    return &slots[position & (recorder->layout.trace_slots - 1)];
}

static const struct yoke_wire_member *member_of(const struct recorder *recorder, uint32_t member)
{
    const struct yoke_wire_member *members = (const void *)(recorder->area + recorder->layout.member_table);
    return &members[MIN(member, recorder->layout.members - 1)];
}

static uint32_t core_of(const struct recorder *recorder, uint32_t member)
{
    uint32_t cores = recorder->layout.cores;
    return member <= cores ? member : MIN(load(&member_of(recorder, member)->core), cores);
}

static bool is_firmwares(const struct recorder *recorder, uint32_t index)
{
    return index < recorder->layout.cores && load(&member_of(recorder, index)->firmware);
}

static FILE *open_spool(const char *folder)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/.yoke-spool-XXXXXX", folder);
    int file = mkostemp(path, O_CLOEXEC);
    if (file < 0)
        return NULL;
    unlink(path);
    return allocated(fdopen(file, "w+"));
}

static void spool(struct recorder *recorder, uint32_t index, const struct yoke_wire_trace_slot *slots,
                  size_t count)
{
    FILE **file = &recorder->recording.spools[index];
    if (!*file)
        *file = open_spool(recorder->folder);
    size_t done = *file ? fwrite(slots, sizeof *slots, count, *file) : 0;
    recorder->recording.slots += done;
    if (done < count && !recorder->error)
        recorder->error = errno;
}

static void read_thread_name(struct trace_writer *writer)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%u/comm", writer->thread);
    FILE *file = fopen(path, "re");
    if (file && fgets(writer->name, sizeof writer->name, file))
        writer->name[strcspn(writer->name, "\n")] = '\0';
    if (file)
        fclose(file);
}

static void add_writer(struct recorder *recorder, uint32_t index, uint32_t member, uint32_t thread)
{
    struct recording *recording = &recorder->recording;
    uint32_t number = recording->writer_count++;
    if ((number & (number + 1)) == 0)
        recording->writers =
            allocated(reallocarray(recording->writers, 2 * (size_t)number + 1, sizeof *recording->writers));
    struct trace_writer *writer = &recording->writers[number];
    *writer = (struct trace_writer){.member = member, .core = core_of(recorder, member)};
    if (!is_firmwares(recorder, index)) {
        writer->thread = thread ? thread : 1;
        read_thread_name(writer);
    }
    struct cursor *cursor = &recorder->cursors[index];
    cursor->writer = number;
    cursor->probes = 0;
    spool(recorder, index, &(struct yoke_wire_trace_slot){.kind = SPOOL_WRITER, .subject = number}, 1);
}

/* Notes that firmware's record before `end` exists by now. */
static void sight(struct recorder *recorder, uint32_t index, uint32_t end)
{
    int64_t now = host_clock_now(&recorder->recording.clock);
    const struct cursor *cursor = &recorder->cursors[index];
    struct trace_writer *writer = &recorder->recording.writers[cursor->writer];
    struct yoke_wire_trace_slot slot = *slot_of(recorder, index, end - 1);
    yoke_acquire();
    if (load(&ring_of(recorder, index)->head) - end < recorder->layout.trace_slots / 2 ||
        !writer->clock.count)
        foreign_clock_bound(&writer->clock, yoke_trace_stamp(&slot), now);
}

/* How many slots from `position` on the writer has overwritten, or may be overwriting. */
static uint32_t count_spoilt(const struct recorder *recorder, uint32_t index, uint32_t position)
{
    uint32_t safe = recorder->layout.trace_slots - YOKE_TRACE_SLOTS_AT_ONCE;
    uint32_t behind = load(&ring_of(recorder, index)->head) - position;
    return behind > safe ? behind - safe : 0;
}

/* Copies first, and asks afterwards whether the copy is whole. */
static void take_up_to(struct recorder *recorder, uint32_t index, uint32_t end)
{
    struct cursor *cursor = &recorder->cursors[index];
    if (cursor->tail != end && !recorder->recording.writers[cursor->writer].thread)
        sight(recorder, index, end);
    while (cursor->tail != end) {
        uint32_t left = end - cursor->tail;
        uint32_t count = MIN(left, PIECE_SLOTS);
        for (uint32_t slot = 0; slot < count; slot++)
            recorder->piece[slot] = *slot_of(recorder, index, cursor->tail + slot);
        yoke_acquire();
        uint32_t spoilt = left > recorder->layout.trace_slots ? left - recorder->layout.trace_slots : 0;
        uint32_t overwritten = count_spoilt(recorder, index, cursor->tail);
        spoilt = MIN(MAX(spoilt, overwritten), left);
        cursor->has_gap |= spoilt > 0;
        cursor->tail += MAX(count, spoilt);
        if (spoilt >= count)
            continue;
        if (cursor->has_gap)
            spool(recorder, index, &(struct yoke_wire_trace_slot){.kind = SPOOL_GAP}, 1);
        cursor->has_gap = false;
        spool(recorder, index, recorder->piece + spoilt, count - spoilt);
    }
}

static bool has_lost_its_thread(const struct recorder *recorder, uint32_t claim)
{
    uint32_t member = claim & UINT8_MAX;
    return claim && (claim == YOKE_TRACE_RING_ENDED ||
                     claim != yoke_trace_claim(member, load(&member_of(recorder, member)->generation)));
}

/* Returns how many slots were new. */
static uint32_t drain_ring(struct recorder *recorder, uint32_t index)
{
    struct yoke_wire_trace_ring *ring = ring_of(recorder, index);
    struct cursor *cursor = &recorder->cursors[index];
    bool is_over = has_lost_its_thread(recorder, load(&ring->claim));
    /* `head` first: a new writer announces itself before it moves that. */
    uint32_t records = load(&ring->records), head = load(&ring->head), writers = load(&ring->writers);
    uint32_t tail = cursor->tail;
    if (writers != cursor->writers) {
        uint32_t first = load(&ring->first);
        /* Firmware that has booted twice since the last look leaves slots whose clock nobody knows. */
        if (writers == cursor->writers + 1 && cursor->writer != NO_WRITER)
            take_up_to(recorder, index, first);
        cursor->tail = first;
        cursor->writers = writers;
        cursor->writer = NO_WRITER;
    }
    if ((int32_t)(head - cursor->tail) > 0) {
        if (cursor->writer == NO_WRITER)
            add_writer(recorder, index, load(&ring->member), load(&ring->thread));
        take_up_to(recorder, index, head);
    }
    recorder->recording.written += records - cursor->records;
    cursor->records = records;
    if (is_over)
        __atomic_store_n(&ring->claim, 0, __ATOMIC_RELEASE);
    return cursor->tail - tail;
}

static void probe(struct recorder *recorder, uint32_t index)
{
    struct cursor *cursor = &recorder->cursors[index];
    const struct host_clock *clock = &recorder->recording.clock;
    const struct yoke_wire_trace_ring *ring = ring_of(recorder, index);
    int64_t start = host_clock_now(clock);
    bool is_present = load(&member_of(recorder, index)->generation) % 2;
    if (cursor->writer == NO_WRITER || !is_present ||
        (cursor->probes >= EAGER_PROBES && start < cursor->probe_at))
        return;
    cursor->probes++;
    cursor->probe_at = start + PROBE_EVERY;
    uint32_t before = load(&ring->head), head;
    send(recorder->link.doorbells[index], "", 1, MSG_DONTWAIT | MSG_NOSIGNAL);
    do
        head = load(&ring->head);
    while (head == before && host_clock_now(clock) < start + PROBE_PATIENCE);
    if (head != before && load(&ring->writers) == cursor->writers)
        sight(recorder, index, head);
}

int recorder_drain(struct recorder *recorder, struct problem *problem)
{
    bool is_busy = false;
    for (uint32_t index = 0; index < recorder->layout.trace_rings; index++) {
        is_busy |= drain_ring(recorder, index) > recorder->layout.trace_slots / BUSY_SHARE;
        if (is_firmwares(recorder, index))
            probe(recorder, index);
    }
    if (recorder->error)
        return problem_set(problem, YOKE_ERROR_SYSTEM, "cannot keep the records in %s: %s", recorder->folder,
                           strerror(recorder->error));
    return is_busy ? 0 : PAUSE_MICROSECONDS;
}

static bool map_area(struct recorder *recorder)
{
    struct {
        struct yoke_wire_layout layout;
        struct yoke_wire_region regions[YOKE_REGIONS_MAX];
    } copy;
    /* A board's memory can only be mapped. */
    void *header = mmap(NULL, sizeof copy, PROT_READ, MAP_SHARED, recorder->link.memory, 0);
    if (header == MAP_FAILED)
        return false;
    yoke_copy(&copy, header, sizeof copy);
    munmap(header, sizeof copy);
    errno = EBADMSG;
    if (yoke_wire_sum(&copy.layout, sizeof copy.layout) != yoke_wire_sum(copy.regions, sizeof copy.regions) ||
        copy.layout.cores != recorder->link.cores)
        return false;
    recorder->layout = copy.layout;
    recorder->area =
        mmap(NULL, copy.layout.size, PROT_READ | PROT_WRITE, MAP_SHARED, recorder->link.memory, 0);
    return recorder->area != MAP_FAILED;
}

struct recorder *recorder_open(const struct trace_link *link, bool is_new, const char *folder,
                               struct problem *problem)
{
    struct recorder *recorder = allocated(calloc(1, sizeof *recorder));
    recorder->link = *link;
    recorder->folder = folder;
    if (!map_area(recorder)) {
        problem_set(problem, 0, "cannot read the system's memory: %s", strerror(errno));
        free(recorder);
        return NULL;
    }
    struct recording *recording = &recorder->recording;
    recording->cores = recorder->layout.cores;
    recording->rings = recorder->layout.trace_rings;
    recording->catalogue = link->catalogue;
    recording->spools = allocated(calloc(recording->rings, sizeof(FILE *)));
    recorder->cursors = allocated(calloc(recording->rings, sizeof *recorder->cursors));
    host_clock_start(&recording->clock, link->tracing == YOKE_TRACING_BY_TICKS,
                     (int64_t)(yoke_port_now() - link->asked_at));
    recorder->unrecorded = is_new ? 0 : load(&header_of(recorder)->unrecorded);
    for (uint32_t index = 0; index < recording->rings; index++) {
        const struct yoke_wire_trace_ring *ring = ring_of(recorder, index);
        struct cursor *cursor = &recorder->cursors[index];
        cursor->writer = NO_WRITER;
        if (is_new)
            continue;
        /* In this order no record that is left out counts as lost, but for one that is being written. */
        cursor->writers = load(&ring->writers);
        cursor->tail = load(&ring->head);
        cursor->records = load(&ring->records);
    }
    return recorder;
}

struct recording *recorder_finish(struct recorder *recorder)
{
    struct recording *recording = &recorder->recording;
    host_clock_stop(&recording->clock);
    recording->unrecorded = load(&header_of(recorder)->unrecorded) - recorder->unrecorded;
    const struct yoke_wire_core *cores = (const void *)(recorder->area + recorder->layout.core_table);
    for (uint32_t core = 0; core < recording->cores; core++)
        yoke_copy(recording->core_names[core], cores[core].name, YOKE_CORE_NAME_MAX);
    strcpy(recording->core_names[recording->cores], "supervisor");
    for (uint32_t member = 0; member < recorder->layout.members; member++)
        recording->member_cores[member] = core_of(recorder, member);
    return recording;
}

bool recording_has_cores(const struct recording *recording)
{
    for (uint32_t writer = 0; writer < recording->writer_count; writer++)
        if (recording->writers[writer].core < recording->cores)
            return true;
    return false;
}

void recorder_close(struct recorder *recorder)
{
    struct recording *recording = &recorder->recording;
    for (uint32_t index = 0; index < recording->rings; index++)
        if (recording->spools[index])
            fclose(recording->spools[index]);
    for (uint32_t writer = 0; writer < recording->writer_count; writer++)
        foreign_clock_free(&recording->writers[writer].clock);
    munmap(recorder->area, recorder->layout.size);
    free(recording->writers);
    free(recording->spools);
    free(recorder->cursors);
    free(recorder);
}
