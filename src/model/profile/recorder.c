#include "model/profile/recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

void yoke_profile_give_up(const char *what, const char *why)
{
    fprintf(stderr, "yoke: the cache model cannot %s: %s\n", what, why);
    _exit(EXIT_FAILURE);
}

void *yoke_profile_map_zeros(size_t size)
{
    void *mapped =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapped == MAP_FAILED)
        yoke_profile_give_up("map memory", strerror(errno));
    return mapped;
}

struct recording *yoke_recording_open(const char *path)
{
    struct recording *recording;
    if (!path) {
        recording = yoke_profile_map_zeros(RECORDING_BYTES);
        recording->blocks = 1;
        return recording;
    }
    int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0 ||
        (recording = mmap(NULL, RECORDING_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)) == MAP_FAILED)
        yoke_profile_give_up("reach `yoke prof`", strerror(errno));
    close(file);
    if (recording->version != RECORDING_VERSION)
        yoke_profile_give_up("profile this program", "it was built with another release of Yoke");
    return recording;
}

void yoke_recorder_begin(struct recorder *recorder, struct recording *recording, uint32_t core)
{
    recorder->recording = recording;
    recorder->core = core;
    recorder->model = __atomic_add_fetch(&recording->models, 1, __ATOMIC_RELAXED);
    for (size_t bucket = 0; bucket < SITE_BUCKETS; bucket++)
        recorder->sites[bucket] = &recorder->spare;
}

static struct recorded_block *claim_block(struct recorder *recorder, enum record_kind kind)
{
    uint32_t *claimed = &recorder->recording->blocks;
    if (__atomic_load_n(claimed, __ATOMIC_RELAXED) > RECORDING_BLOCKS)
        return NULL;
    uint32_t number = __atomic_fetch_add(claimed, 1, __ATOMIC_RELAXED);
    if (number >= RECORDING_BLOCKS)
        return NULL;
    struct recorded_block *block = recorder_record(recorder, number * RECORDING_BLOCK_BYTES);
    *block = (struct recorded_block){.kind = kind, .core = recorder->core, .model = recorder->model};
    return block;
}

void *yoke_recorder_add(struct recorder *recorder, enum record_kind kind)
{
    struct recorded_block *block = recorder->open[kind];
    if (!block || block->count == records_per_block(kind))
        block = recorder->open[kind] = claim_block(recorder, kind);
    return block ? block->records + (size_t)block->count++ * record_size(kind) : NULL;
}

struct recorded_site *yoke_recorder_site(struct recorder *recorder, uint64_t address, enum stream stream,
                                         uint32_t size)
{
    struct recorded_site **bucket = recorder_bucket(recorder, address), *before = NULL, *site = *bucket;
    while (site && (site->address != address || site->stream != stream || (size && site->size != size))) {
        before = site;
        site = recorder_record(recorder, site->next);
    }
    if (site && !before)
        return site;
    if (site)
        before->next = site->next;
    else if ((site = yoke_recorder_add(recorder, RECORD_SITE)))
        *site = (struct recorded_site){.address = address, .stream = stream, .size = size};
    else
        return &recorder->spare;
    site->next = recorder_offset(recorder, *bucket);
    *bucket = site;
    return site;
}
