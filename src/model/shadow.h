/* The shadow: a memory file beside the system's own, in which the checked processes of one run note who wrote
 * what, and leave their reports for the supervisor. All come from one build, on one machine. */
#ifndef YOKE_MODEL_SHADOW_H
#define YOKE_MODEL_SHADOW_H

#include <limits.h>

#include "base/wire.h"

#define SHADOW_VARIABLE "YOKE_CHECK_CACHES" /* the file's path */
#define SHADOW_SECTION ".yoke.checked"      /* a program that has the model has this too */
#define SHADOW_VERSION (YOKE_WIRE_VERSION << 8 | 2u)

enum {
    SHADOW_FILES = 256,
    SHADOW_SITES = 1 << 16,
    SHADOW_CACHES = 1 << 15,
    SHADOW_THREADS = 1 << 12,
    SHADOW_REPORTS = 100,
};

enum {
    SITE_UNKNOWN,
    SITE_RENEWED, /* in place of a writer: the byte's content means nothing yet */
    SITE_FIRST
};

/* An instruction, as one core ran it. All zero is a free entry. */
union shadow_site {
    struct {
        uint32_t address; /* as linked */
        uint16_t file;    /* counts from 1 */
        uint8_t core;     /* the number of cores stands for the supervisor */
        uint8_t in_library;
    };
    uint64_t key;
};

/* Who last wrote a byte, or who sent it. */
union shadow_mark {
    struct {
        uint16_t site;
        uint16_t cache : 15;
        uint16_t dirty : 1;
    };
    uint32_t word;
};

#define CACHE_MASK (SHADOW_CACHES - 1u)
#define SEVERAL_CACHES UINT16_MAX

/* The thread that last stored to a line, and its count of hand-overs at the time. */
union shadow_stamp {
    struct {
        uint16_t thread, hand_overs;
    };
    uint32_t word;
};

/* Sums up a line's marks, so that most accesses need not look at them. Different processors write those of
 * neighbouring lines, so each has a line of the PC's cache to itself. */
struct shadow_line {
    _Alignas(64) uint16_t dirty_in; /* a cache, or 0 */
    uint16_t sent_by;               /* likewise, or SEVERAL_CACHES */
    union shadow_stamp stamp;
    bool written; /* false only if no byte has a writer, or all were renewed since */
};

enum report_kind {
    REPORT_STALE = 1,
    REPORT_UNWRITTEN,
    REPORT_UNWRITTEN_FOR_DMA,
    REPORT_SHARED_LINE,
    REPORT_OVERWRITTEN,
    REPORT_DROPPED,
    REPORT_DMA_OWNS,
    REPORT_SENT,
    REPORT_KINDS
};

struct shadow_report {
    uint64_t key; /* the kind and the two sites; whoever sets it fills in the rest */
    uint32_t complete;
    uint16_t kind, site, earlier_site;
    char place[YOKE_NAME_MAX + 32];
};

struct shadow {
    uint32_t version;
    uint32_t seed; /* of evictions, or 0 for none */
    uint64_t memory_size;
    uint64_t memory_inode; /* tells this system's memory from that of another, which a core may start */
    uint32_t cores;
    char core_names[YOKE_CORES_MAX][YOKE_CORE_NAME_MAX + 1];
    bool joined[YOKE_CORES_MAX];
    bool modelled[YOKE_CORES_MAX + 1];

    uint32_t caches, threads, files; /* numbers handed out */
    uint16_t cache_of[YOKE_WIRE_MEMBERS_MAX];
    bool alive[SHADOW_CACHES];
    struct {
        _Alignas(64) uint16_t hand_overs; /* stores through which another core may have learnt something */
    } thread[SHADOW_THREADS];
    char file[SHADOW_FILES][PATH_MAX];
    union shadow_site site[SHADOW_SITES];
    struct shadow_report report[SHADOW_REPORTS];
    bool reports_lost;
};

/* After the above come three tables, with this many bytes for each byte of the system's memory. The file is
 * sparse, so only what is touched costs memory. */
enum {
    SHADOW_WRITERS_SCALE = sizeof(union shadow_mark),
    SHADOW_SENDERS_SCALE = sizeof(union shadow_mark),
    SHADOW_LINES_SCALE = sizeof(struct shadow_line) / 32, /* the shortest line */
};

static inline uint64_t shadow_size(uint64_t memory_size)
{
    return sizeof(struct shadow) +
           memory_size * (SHADOW_WRITERS_SCALE + SHADOW_SENDERS_SCALE + SHADOW_LINES_SCALE);
}

/* Makes this process part of the run whose shadow the environment names. Programs do so before main(). */
void yoke_check_start(bool is_supervisor);

#endif
