/* Shared among the files of the offload API's host side. */
#ifndef YOKE_OFFLOAD_HOST_INTERNAL_H
#define YOKE_OFFLOAD_HOST_INTERNAL_H

#include <pthread.h>
#include <stdio.h>
#include <yoke/offload.h>

#include "host/child.h"
#include "host/driver_qemu_gdb.h"
#include "host/image.h"
#include "offload/bell.h"
#include "offload/card.h"
#include "port/port.h"

enum {
    CONTEXTS_MAX = 512,
    CONTEXT_FILES = 64,
    TARGETS = TARGET_M33 + 1
};

/* A copy of a program, from which a core can start any number of times. */
struct loaded_program {
    int file; /* the image, or -1 */
    enum target target;
    uint64_t toe_address;
    uint32_t toe_size;
    void *toe;
};

struct signal_word {
    uint32_t bits;
    bool written;
};

struct yoke_context {
    bool live;
    unsigned flags;
    int memory, descriptor;
    char *shared; /* the memory file up to OFFLOAD_WIRE_END */
    struct offload_wire *wire;
    char *store;
    char *firmware_views[TARGETS]; /* see yoke_memory_follow_target() */
    uint32_t store_address;        /* as the loaded program sees it */

    /* Under the lock of gang.c. */
    yoke_gang *gang;
    yoke_context *next_member;

    yoke_lock mailbox_locks[YOKE_MAILBOXES]; /* for the host's side of each */

    pthread_mutex_t lock; /* for this group */
    pthread_cond_t released;
    bool claimed;    /* a thread is loading or running it */
    bool killed;     /* the present process */
    bool called_off; /* killed since it was claimed, so no process is to start */
    struct child child;
    int serial_port; /* to firmware, or -1 */
    struct gdb gdb;
    struct signal_word to_core[YOKE_CONTEXT_SIGNALS], to_host[YOKE_CONTEXT_SIGNALS];

    /* Atomic. */
    bool stopped;
    bool gone; /* the core's process has ended, as `ending` says */
    yoke_stop ending;

    /* These belong to the thread that has claimed it. */
    enum context_state {
        CONTEXT_EMPTY,
        CONTEXT_LOADED,
        CONTEXT_SIGNALLED,
        CONTEXT_ENDED
    } state;
    struct loaded_program program;
    bool store_filled; /* from this program's image */
    bool has_keeper;
    pthread_t keeper;
    struct problem *keeper_problem;
    uint32_t serving; /* the number of the last call that was taken */
    FILE *files[CONTEXT_FILES];

    /* Under the lock of lines.c. */
    uint64_t reserved_address;
    unsigned char reserved_bytes[YOKE_ATOMIC_LINE_BYTES];
    yoke_context *next_reserver;
};

/* context.c */
extern _Thread_local struct problem yoke_offload_last_problem;
bool yoke_context_is_live(const yoke_context *context);

/* Makes this thread the context's one loader or runner. */
int yoke_context_claim(yoke_context *context);
void yoke_context_release(yoke_context *context);

/* The two halves of yoke_context_run(), for a claimed context. */
int yoke_context_prepare(yoke_context *context, const uint64_t *arguments);
void yoke_context_proceed(yoke_context *context, int reply, yoke_stop *stop);

/* Puts errno into words as the last problem, and returns YOKE_ERROR_SYSTEM. */
int yoke_offload_cannot(const char *what);

/* Moves a new descriptor out of the standard streams' numbers. Passes -1 on. */
int yoke_offload_own_descriptor(int descriptor);

/* program.c */
int yoke_program_copy(const yoke_program *program, struct loaded_program *copy);
void yoke_program_drop(struct loaded_program *copy);

/* keeper.c. A core that cannot start counts as gone. */
int yoke_keeper_start(yoke_context *context);
void yoke_keeper_end(yoke_context *context);

/* firmware.c. Launching needs the context's lock. */
int yoke_firmware_launch(yoke_context *context, struct problem *problem);
uint32_t yoke_firmware_ending(const yoke_context *context, uint64_t *detail);

/* calls.c. Serving returns the operation that it cannot answer, OFFLOAD_START or _STOP, or 0 once the core is
 * gone. */
uint32_t yoke_calls_serve(yoke_context *context, struct offload_call *call);
void yoke_calls_answer(yoke_context *context, int result);

/* files.c */
int yoke_files_serve(yoke_context *context, const struct offload_call *call);
void yoke_files_close(yoke_context *context);

/* lines.c */
int yoke_lines_serve(yoke_context *context, const struct offload_call *call);
void yoke_lines_forget(yoke_context *context);

/* mail.c */
int yoke_mail_serve(yoke_context *context, const struct offload_call *call);
void yoke_mail_tell_host(yoke_context *context);
void yoke_mail_tell_core(yoke_context *context, enum bell_fence fence);

/* memory.c */
int yoke_memory_open(yoke_context *context);
void yoke_memory_close(yoke_context *context);

/* Makes the addresses of the loaded program's target valid as places in the store. */
void yoke_memory_follow_target(yoke_context *context);

/* Copy between the memory file, or the wire's buffer in it, and an address of the host that may be bad. */
int yoke_memory_copy(const yoke_context *context, size_t offset, void *host, size_t size, bool to_host);
int yoke_memory_copy_buffer(yoke_context *context, uint64_t address, size_t size, bool to_host);

/* region.c */
struct offload_region {
    int file;
    char *memory;
    struct offload_bell *any_context;
};
const struct offload_region *yoke_offload_region(void); /* NULL and errno if it cannot be made */

/* gang.c */
int yoke_gang_join(yoke_gang *gang, yoke_context *context);
void yoke_gang_leave(yoke_context *context);

#endif
