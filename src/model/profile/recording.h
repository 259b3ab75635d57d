/* The memory file in which the models of all cores count for `yoke prof`. They count there directly, so a
 * core that is killed or crashes loses nothing.
 *
 * It is a row of blocks, of which the first holds the header. A model claims a block, fills it with records
 * of one kind and remains its only writer. Records name each other by their offset in the file, 0 for none.
 */
#ifndef YOKE_MODEL_PROFILE_RECORDING_H
#define YOKE_MODEL_PROFILE_RECORDING_H

#include <limits.h>
#include <stdint.h>

#include <yoke/core.h>

#define RECORDING_VARIABLE "YOKE_PROFILE"
#define RECORDING_VERSION 1u
#define RECORDING_BYTES (UINT32_C(1) << 30) /* sparse */
#define RECORDING_BLOCK_BYTES (UINT32_C(1) << 16)
#define RECORDING_BLOCKS (RECORDING_BYTES / RECORDING_BLOCK_BYTES)

struct recording {
    uint32_t version;
    uint32_t blocks; /* claimed, with this one; more than RECORDING_BLOCKS if some were refused */
    uint32_t models; /* numbers given out */
    uint32_t cores;
    char core_names[YOKE_CORES_MAX][YOKE_CORE_NAME_MAX + 1];
};

enum record_kind {
    RECORD_MODULE = 1,
    RECORD_SITE,
    RECORD_VICTIM,
    RECORD_KINDS
};

struct recorded_block {
    uint32_t kind;
    uint32_t core;
    uint32_t model; /* one thread's, or one emulator's */
    uint32_t count;
    _Alignas(64) unsigned char records[];
};

/* A program or shared library, as one model's process has it. */
struct recorded_module {
    uint64_t start, end;
    uint64_t bias; /* added to the file's addresses */
    char path[PATH_MAX];
};

/* A miss that is neither cold nor a conflict is for lack of capacity. */
struct cache_counts {
    uint64_t accesses;
    uint64_t misses;
    uint64_t cold_misses;     /* of a line that the cache never had */
    uint64_t conflict_misses; /* a fully associative cache of this size would have had the line */
    uint64_t prefetch_hits;   /* first uses of prefetched lines, which are no misses */
    uint64_t thrashes;        /* misses that pushed another line out */
};

struct counts {
    uint64_t writes;       /* among the first level's accesses */
    uint64_t instructions; /* only firmware's are known */
    struct cache_counts first, l2;
    uint64_t bus_bytes; /* to and from memory */
};

enum stream {
    STREAM_DATA,
    STREAM_INSTRUCTION,
    STREAMS
};

/* One load or store in the code, or one basic block. */
struct recorded_site {
    _Alignas(64) uint64_t address;
    struct counts counts;
    uint32_t stream;
    uint32_t size;         /* of a basic block, in bytes */
    uint32_t instructions; /* in that block */
    uint32_t next;         /* in the model's hash table */
};

/* Enough to name some data: by its symbol, or else by the code that used its line. */
struct recorded_datum {
    uint64_t address;
    uint32_t first_site, last_site; /* that missed it */
};

#define VICTIM_SAMPLES 3u

/* A line that has had conflict misses. */
struct recorded_victim {
    uint64_t misses;
    uint32_t cache;
    uint32_t site; /* of one of them */
    struct recorded_datum datum;
    struct recorded_datum evictors[VICTIM_SAMPLES]; /* a sample of what had pushed it out */
};

static inline uint32_t record_size(enum record_kind kind)
{
    return kind == RECORD_MODULE ? sizeof(struct recorded_module)
           : kind == RECORD_SITE ? sizeof(struct recorded_site)
                                 : sizeof(struct recorded_victim);
}

static inline uint32_t records_per_block(enum record_kind kind)
{
    return (uint32_t)(RECORDING_BLOCK_BYTES - sizeof(struct recorded_block)) / record_size(kind);
}

#endif
