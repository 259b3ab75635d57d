/* A system, as its file describes it, with every default filled in. */
#ifndef YOKE_HOST_SYSTEM_H
#define YOKE_HOST_SYSTEM_H

#include <yoke/core.h>
#include <yoke/region.h>

#include "host/problem.h"
#include "host/spelling.h"
#include "host/system_memory.h"
#include "model/profile/geometry.h"

enum target {
    TARGET_NATIVE,
    TARGET_RV32,
    TARGET_M33,
    TARGET_REMOTEPROC
};

/* The `remoteproc` key of a core. An address is 0 if the file gives none. */
struct system_remoteproc {
    char *device;       /* its name in sysfs, or NULL for the only one */
    bool attach;        /* the core may run before the system does, and runs on after it */
    uint32_t rings;     /* the host's address of the RPMsg rings and buffers */
    uint32_t rings_at;  /* the core's */
    uint32_t shared_at; /* the core's address of the shared memory */
};

/* The RAM of a board that holds the area and the regions. Without any, the size is 0. */
struct system_shared_memory {
    uint32_t address;
    uint32_t size;
    int file_line;
};

struct system_core {
    char name[YOKE_CORE_NAME_MAX + 1];
    enum target target;
    char *program;            /* an absolute path, or NULL */
    char **arguments;         /* ends with NULL; without the program's name */
    int cpu;                  /* or -1 */
    bool restart;             /* on failure */
    uint32_t watchdog;        /* milliseconds, or 0 */
    struct system_bios *bios; /* or NULL */
    struct system_remoteproc remoteproc;
    struct geometry caches; /* for the cache model */
    int program_line;       /* in the file, for messages */
    int file_line;          /* where its entry starts */
};

struct system_region {
    char name[32];
    uint32_t size;
    uint32_t line;  /* a power of two from 32 to 4096; for region 0 at most YOKE_WIRE_LINE */
    uint64_t cores; /* who sees it, a bit per core */
    int owner;
    bool cached;
    bool states_cached; /* the file says whether it is */
    bool heap;
    bool valid;
    int rpmsg;                          /* the core whose RPMsg rings it holds, or -1 */
    const struct system_memory *memory; /* the one that it lies in, or NULL */
    uint32_t offset;                    /* in that memory */
    bool is_pinned;                     /* the file gives its address */
    int file_line;                      /* where its entry starts; 0 for the default region */
};

/* 0 stands for the default, which host/layout.c derives from the rest of the file. */
struct system_limits {
    uint32_t members; /* attached at once; from the number of cores to YOKE_WIRE_MEMBERS_MAX - 1 */
    uint32_t queues;  /* up to 65528 */
    uint32_t names;
    uint32_t objects; /* pools' block sizes and all else that is not a queue; up to 65536 */
    uint32_t lanes;   /* queues that one member sends to at full speed; up to 512 */
    uint32_t state;   /* bytes of area for the objects' state */
    uint32_t trace;   /* bytes of each trace ring */
    uint32_t trace_rings;
};

struct system {
    char *path; /* the file's real path, or NULL for a system made up in memory */
    char *name;
    int core_count;
    struct system_core cores[YOKE_CORES_MAX];
    int region_count;
    struct system_region regions[YOKE_REGIONS_MAX];
    struct system_limits limits;
    struct system_shared_memory shared_memory;
    bool timed;                  /* by `yoke run --timing` */
    struct memory_map *map;      /* NULL if the system has no memories */
    struct map_reading *reading; /* only while the file is read */
};

/* Reads and validates a system file, including that its memory fits every target. Programs need not exist
 * yet. NULL on failure. */
struct system *system_read(const char *path, struct problem *problem);

/* A system with all defaults and one core, HOST if native and else CORE, that runs this program. */
struct system *system_for_program(const char *program, enum target target, char *const *arguments);

void system_free(struct system *system);

/* Appends a core with every default and no name. */
struct system_core *system_add_core(struct system *system);

/* A core's id, or -1. */
int system_find_core(const struct system *system, const char *name);

/* Suggests the core name that is most like `name`. */
struct spelling_hint system_hint_core(const struct system *system, const char *name);

const char *target_name(enum target target);

/* Finds a target by its name. Returns 0, or a yoke_error with the targets that exist in `problem`. */
int target_parse(const char *name, enum target *target, struct problem *problem);

#endif
