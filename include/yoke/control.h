/* Loading, starting and inspecting cores, from any attached Linux process: what the `yoke` commands do.
 *
 * Every function asks the supervisor, and fails with YOKE_ERROR_NOT_ATTACHED, _SUPERVISOR, or _ARGUMENT for a
 * bad core id. A core's state outlives the process that changed it. */
#ifndef YOKE_CONTROL_H
#define YOKE_CONTROL_H

#include <yoke/core.h>

YOKE_BEGIN_DECLARATIONS

/* Which steps a core's claimants leave to others. The supervisor records it for them, and acts only on power.
 */
typedef enum yoke_boot_mode {
    YOKE_BOOT_FULL,            /* they power, load and start it */
    YOKE_BOOT_POWER_AND_START, /* another loads it */
    YOKE_BOOT_START,           /* another powers and loads it */
    YOKE_BOOT_NONE,            /* they only watch */
} yoke_boot_mode;

typedef struct yoke_core_status {
    yoke_core_state state;
    int exit_status; /* once ended: the status, or 128 plus the signal */
    uint32_t boots;  /* how often it has been started */
    uint32_t image;  /* 0 if it has none; else a number that changes with each load */
    uint32_t claims;
    yoke_boot_mode boot_mode; /* of the first claim */
} yoke_core_status;

/* Addresses in this header are the core's own, with the bias added. */
typedef struct yoke_image_info {
    uint64_t entry;
    uint64_t start, end; /* of its code and data */
    uint64_t bias;       /* how far Linux has moved a position-independent program; else 0 */
} yoke_image_info;

typedef struct yoke_section_info {
    uint64_t address;
    uint64_t physical_address;
    uint64_t size;
    uint32_t number;    /* in the file, from 1 */
    uint32_t in_memory; /* 0 for debugging information and the like */
} yoke_section_info;

#define YOKE_MAPPINGS_MAX 64 /* for each core */
#define YOKE_MEMORY_RANGES_MAX 2200

typedef struct yoke_memory_range {
    uint64_t address;
    uint64_t size;
    int32_t region;    /* the one that it is or lies in; -1 for the core's own memory */
    uint32_t mappings; /* 0 unless it comes from yoke_core_map() */
} yoke_memory_range;

static inline bool yoke_memory_range_holds(const yoke_memory_range *range, uint64_t address, uint64_t size)
{
    return address - range->address < range->size && size <= range->size - (address - range->address);
}

/* Powers a core for as long as it has claims, which are counted and which any process may release. A claimed
 * core keeps its image when its program ends, as after yoke_core_halt(). Returns the number of claims. */
int yoke_core_claim(int core, yoke_boot_mode mode);

/* Returns the number of claims left; 0 also if there was none. The last release ends the mappings. It also
 * stops the core, if the first claim found it without an image and its mode includes power. */
int yoke_core_release(int core);

/* Loads an image without starting it. `image` NULL means the system file's program, and `arguments` NULL its
 * arguments; otherwise `arguments` ends with NULL and omits the program's name. Fails with YOKE_ERROR_IMAGE,
 * _SYSTEM, or _STATE if the core runs. Any core takes an image for a processor that is no target, and then
 * has that image's memory and no region. */
int yoke_core_load(int core, const char *image, const char *const *arguments);

/* The same, but the program gets `argv` as it is, so the first word replaces its name. */
int yoke_core_load_argv(int core, const char *image, const char *const *argv);

/* Starts the loaded image. If none is loaded it first loads the last one again, or else the system file's
 * program. Fails as yoke_core_load() does, or with YOKE_ERROR_UNSUPPORTED if Yoke cannot run the
 * image's processor; such an image stays loaded. */
int yoke_core_start(int core);

/* Stops and unloads the core; stopping one that is offline succeeds. On return it has stopped for good, and
 * its queues, names and messages are released. */
int yoke_core_stop(int core);

/* The same, but the core keeps its image, with its symbols and sections, until the next load or stop. If the
 * image's code and data take at most 16 MiB, they can also still be read as they were. */
int yoke_core_halt(int core);

/* Reports the core's state. */
int yoke_core_describe(int core, yoke_core_status *status);

/* These describe the core's image. They fail with YOKE_ERROR_STATE if it has none, or _NOT_FOUND. */
int yoke_core_image(int core, yoke_image_info *info);
int yoke_core_section(int core, const char *name, yoke_section_info *info);
int yoke_core_symbol(int core, const char *name, uint64_t *address);

/* Copies a section's first bytes as the file has them, which for one like .bss are zeros. Fails as above, or
 * with YOKE_ERROR_TOO_BIG if the section is smaller. */
int yoke_core_section_read(int core, uint32_t number, void *buffer, size_t size);

/* Lists the regions that the core sees, then its mappings, then its own memory if it is loaded or running:
 * for a process, that of its image. Returns how many there are, which may exceed `capacity`. */
int yoke_core_memory(int core, yoke_memory_range *ranges, size_t capacity);

/* Count the uses of a part of a region, and return the new count. No target has an MMU to set, so the core
 * sees the region either way. Fail with YOKE_ERROR_FOREIGN or _LIMIT, and with _NOT_FOUND. */
int yoke_core_map(int core, uint64_t address, uint32_t size);
int yoke_core_unmap(int core, uint64_t address, uint32_t size);

/* Copy from and to the regions that a core sees, and its own memory while it is loaded or running. Fail with
 * YOKE_ERROR_STATE, or _FOREIGN where the core has no memory; a failed write may have been done in part. */
int yoke_core_read(int core, uint64_t address, void *buffer, size_t size);
int yoke_core_write(int core, uint64_t address, const void *buffer, size_t size);

/* The cause, in words, of this thread's last failed call in this header; never NULL. Never waits. */
const char *yoke_control_message(void);

YOKE_END_DECLARATIONS

#endif
