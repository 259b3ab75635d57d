/* One model's way into the recording. Nothing here calls malloc() or takes a lock, since a signal handler's
 * accesses come here too. */
#ifndef YOKE_MODEL_PROFILE_RECORDER_H
#define YOKE_MODEL_PROFILE_RECORDER_H

#include <stddef.h>

#include "model/profile/recording.h"

#pragma GCC visibility push(hidden)

#define SITE_BUCKETS (1u << 14)

struct recorder {
    struct recording *recording;
    uint32_t core, model;
    struct recorded_block *open[RECORD_KINDS];
    struct recorded_site *sites[SITE_BUCKETS]; /* never NULL */
    struct recorded_site spare;                /* ends each chain, and counts what finds no room */
};

/* These three end the process with a message if they fail. With no path the recording is a private one. */
struct recording *yoke_recording_open(const char *path);
void *yoke_profile_map_zeros(size_t size);
_Noreturn void yoke_profile_give_up(const char *what, const char *why);

void yoke_recorder_begin(struct recorder *recorder, struct recording *recording, uint32_t core);

/* A new record of zeros, or NULL if the recording is full. */
void *yoke_recorder_add(struct recorder *recorder, enum record_kind kind);

/* Finds or adds a site. A `size` of 0 matches any. */
struct recorded_site *yoke_recorder_site(struct recorder *recorder, uint64_t address, enum stream stream,
                                         uint32_t size);

/* Where the site that was last found at this address is likely to be. */
static inline struct recorded_site **recorder_bucket(struct recorder *recorder, uint64_t address)
{
    return &recorder->sites[address % SITE_BUCKETS];
}

static inline uint32_t recorder_offset(const struct recorder *recorder, const void *record)
{
    return record && record != &recorder->spare
               ? (uint32_t)((const char *)record - (const char *)recorder->recording)
               : 0;
}

static inline void *recorder_record(const struct recorder *recorder, uint32_t offset)
{
    return offset ? (char *)recorder->recording + offset : NULL;
}

#pragma GCC visibility pop

#endif
