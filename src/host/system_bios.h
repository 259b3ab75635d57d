/* A core's `bios:` key: what a SYS/BIOS program declared in its .cfg script. */
#ifndef YOKE_HOST_SYSTEM_BIOS_H
#define YOKE_HOST_SYSTEM_BIOS_H

#include "host/system_values.h"

enum {
    BIOS_NAME_MAX = 63,
    BIOS_ENTRIES_MAX = 256, /* in each list */
};

/* A C identifier, or empty. */
struct bios_name {
    char text[BIOS_NAME_MAX + 1];
    int line;
};

/* Every `char *` below is a C literal, safe to paste into a program, or NULL. */

struct bios_task {
    struct bios_name name;
    struct bios_name function;
    char *arguments[2];
    int priority;
    uint32_t stack;
};

struct bios_semaphore {
    struct bios_name name;
    uint32_t count;
    bool binary;
};

struct bios_heap {
    struct bios_name name;
    uint32_t id, region, block, blocks, align;
    int line;
};

struct bios_constant {
    struct bios_name name;
    char *value;
};

enum bios_proc_sync {
    BIOS_SYNC_PAIR,
    BIOS_SYNC_ALL,
    BIOS_SYNC_NONE
};

struct system_bios {
    uint32_t tick_us;
    enum bios_proc_sync proc_sync;
    char log[17]; /* letters for Diags_setMask() */
    int task_count, semaphore_count, heap_count, constant_count;
    struct bios_task tasks[BIOS_ENTRIES_MAX];
    struct bios_semaphore semaphores[BIOS_ENTRIES_MAX];
    struct bios_heap heaps[BIOS_ENTRIES_MAX];
    struct bios_constant constants[BIOS_ENTRIES_MAX];
};

/* A reader for `struct key`, into a `struct system_bios *`. */
bool system_bios_read(const struct value *value);

/* Checks what refers to the regions, once they are known. */
bool system_bios_check(const struct system *system, struct document *document);

void system_bios_free(struct system_bios *bios);

#endif
