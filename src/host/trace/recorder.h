/* Copies a running system's trace rings into files, for export.h to turn into a timeline. */
#ifndef YOKE_HOST_TRACE_RECORDER_H
#define YOKE_HOST_TRACE_RECORDER_H

#include <stdio.h>

#include "base/trace_wire.h"
#include "host/problem.h"
#include "host/trace/clock.h"

/* A spool is a ring's slots, with these among them. */
enum {
    SPOOL_WRITER = YOKE_TRACE_KINDS, /* subject: an index into `writers` */
    SPOOL_GAP,                       /* slots were overwritten here */
};

/* A thread, or one boot of firmware. */
struct trace_writer {
    uint32_t member;
    uint32_t core;
    uint32_t thread; /* 0 for firmware */
    char name[16];   /* the thread's, or empty */
    struct foreign_clock clock;
};

struct recording {
    uint32_t cores; /* as a writer's core, this number is the supervisor */
    char core_names[YOKE_CORES_MAX + 1][YOKE_CORE_NAME_MAX + 1];
    uint32_t member_cores[YOKE_WIRE_MEMBERS_MAX];
    struct trace_writer *writers;
    uint32_t writer_count;
    FILE **spools; /* by ring; NULL for one that was never used */
    uint32_t rings;
    int catalogue;
    struct host_clock clock;
    uint64_t slots;      /* in the spools */
    uint64_t written;    /* records that the members wrote, kept or not */
    uint64_t unrecorded; /* and those for which they had no ring */
};

/* Whether anybody but the supervisor has recorded anything. */
bool recording_has_cores(const struct recording *recording);

/* What the supervisor answers to YOKE_REQUEST_TRACE. The descriptors stay the caller's. */
struct trace_link {
    int memory;
    int catalogue;
    const int *doorbells; /* by core */
    uint32_t cores;
    uint32_t tracing;
    yoke_time asked_at; /* the timeline's zero */
};

struct recorder;

/* Begins with what is written from now on, or if the system `is_new` with all. The spools are nameless files
 * in `folder`. NULL on failure. */
struct recorder *recorder_open(const struct trace_link *link, bool is_new, const char *folder,
                               struct problem *problem);

/* Takes what the rings hold. Returns how many microseconds the next call can wait, or a yoke_error. */
int recorder_drain(struct recorder *recorder, struct problem *problem);

/* Follows the last drain. The recording lives as long as the recorder. */
struct recording *recorder_finish(struct recorder *recorder);

void recorder_close(struct recorder *recorder);

#endif
