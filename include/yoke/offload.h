/* Offload, the host's side: run programs on cores with no system file and no supervisor. Build with
 * `--api offload`. The core's side is <yoke/offload_core.h>.
 *
 * A context is a core of its own with a local store, three mailboxes and two signal words each way. Calls
 * need no yoke_attach(), and any thread may make any of them, but none on a context may overlap or follow its
 * yoke_context_destroy(). A pointer that is no live context or gang gives YOKE_ERROR_BAD_HANDLE. */
#ifndef YOKE_OFFLOAD_H
#define YOKE_OFFLOAD_H

#include <yoke/error.h>
#include <yoke/offload_types.h>
#include <yoke/wait.h>

YOKE_BEGIN_DECLARATIONS

typedef struct yoke_context yoke_context;
typedef struct yoke_gang yoke_gang;

/* What `yoke embed` defines. It is laid out like Cell's spe_program_handle_t. */
typedef struct yoke_program {
    unsigned int handle_size; /* sizeof(yoke_program) */
    void *elf_image;
    void *toe_shadow; /* the values of the image's _EAR_ symbols, or NULL */
} yoke_program;

/* Why this thread's last open, create or load failed, in words. */
const char *yoke_offload_problem(void);

/* Reads an image from a file. Fails with YOKE_ERROR_SYSTEM and errno if it cannot be read, or with _IMAGE if
 * no context can run it or it names host variables, which only linking can find. */
int yoke_program_open(const char *path, yoke_program **program);

/* Only for a program from yoke_program_open(). Contexts that loaded it are unaffected. */
int yoke_program_close(yoke_program *program);

enum {
    YOKE_CONTEXT_OR_SIGNAL_0 = 1, /* yoke_context_signal() adds bits to that word instead of replacing it */
    YOKE_CONTEXT_OR_SIGNAL_1 = 2,
    YOKE_CONTEXT_FILES = 4,    /* the core may open files */
    YOKE_CONTEXT_HOST_DMA = 8, /* never try process_vm_readv(2): for sandboxes that kill whoever does */
    YOKE_CONTEXT_KEEP_VARIABLES = 16, /* only a load resets the local store, and a further run does not */
};

/* `gang` may be NULL. Fails with YOKE_ERROR_ARGUMENT, _BAD_HANDLE, _NO_MEMORY or _SYSTEM. */
int yoke_context_create(unsigned flags, yoke_gang *gang, yoke_context **context);

/* Ends the core. A yoke_context_run() in progress returns with YOKE_STOP_KILLED first. */
int yoke_context_destroy(yoke_context *context);

/* Replaces the context's program, and returns once the local store holds its variables. Mailboxes and signal
 * words stay as they are. `program` must stay valid only during the call. Fails with YOKE_ERROR_IMAGE,
 * _VERSION, _SYSTEM, or _STATE while the context runs. */
int yoke_context_load(yoke_context *context, const yoke_program *program);

typedef enum yoke_stop_reason {
    YOKE_STOP_EXIT = 1, /* `code` is the exit status */
    YOKE_STOP_SIGNAL,   /* yoke_host_stop(code, value): yoke_context_resume() goes on */
    YOKE_STOP_FAULT,    /* `code` is a yoke_fault */
    YOKE_STOP_KILLED,   /* by yoke_context_kill(), its gang or its destruction */
} yoke_stop_reason;

typedef struct yoke_stop {
    yoke_stop_reason reason;
    int code;
    uint64_t value; /* of a signal; for a fault, the address at fault if there is one */
    char text[96];  /* in words: "exited with status 3" */
} yoke_stop;

/* Runs main() with three arguments (NULL for zeros), and waits until the core stops. Meanwhile this thread
 * serves the core's calls, so each running context needs a thread. A core that has run before starts from its
 * image again, but see YOKE_CONTEXT_KEEP_VARIABLES. Returns 0 however it stopped. Fails with YOKE_ERROR_STATE
 * if nothing is loaded or it is running, or as yoke_context_load() does. */
int yoke_context_run(yoke_context *context, const uint64_t arguments[YOKE_CONTEXT_ARGUMENTS],
                     yoke_stop *stop);

/* The same after YOKE_STOP_SIGNAL; the core's yoke_host_stop() returns `reply`, which is not negative. */
int yoke_context_resume(yoke_context *context, int reply, yoke_stop *stop);

/* Ends the core wherever it is. Its local store can still be read. */
int yoke_context_kill(yoke_context *context);

/* ---- Gangs ---- */

int yoke_gang_create(yoke_gang **gang);

/* Its members live on without a gang. Fails with YOKE_ERROR_STATE during yoke_gang_run(). */
int yoke_gang_destroy(yoke_gang *gang);

/* Starts all `count` members together, in the order of their creation in both arrays, and waits until all
 * have stopped. If one faults or is killed, the others are killed. `arguments` may be NULL. Fails, with none
 * started, with YOKE_ERROR_ARGUMENT if the gang has another size, or as yoke_context_run() does. */
int yoke_gang_run(yoke_gang *gang, const uint64_t (*arguments)[YOKE_CONTEXT_ARGUMENTS], yoke_stop *stops,
                  size_t count);
int yoke_gang_kill(yoke_gang *gang);

/* ---- Mailboxes and signal words ----
 * Waits fail with YOKE_ERROR_TIMEOUT, or with _PEER_GONE if the core's program has ended. */

/* Puts a word into YOKE_MAILBOX_IN. */
int yoke_context_send(yoke_context *context, uint32_t word, yoke_time deadline);

/* Takes a word from YOKE_MAILBOX_OUT or _INTERRUPT. */
int yoke_context_receive(yoke_context *context, yoke_mailbox mailbox, uint32_t *word, yoke_time deadline);

/* The number of words that wait in a mailbox. */
int yoke_context_count(yoke_context *context, yoke_mailbox mailbox);

/* Writes the core's signal word 0 or 1. Never waits. */
int yoke_context_signal(yoke_context *context, unsigned index, uint32_t bits);

/* Takes and clears the bits that the core has set with yoke_host_signal(). */
int yoke_context_take_signal(yoke_context *context, unsigned index, uint32_t *bits, yoke_time deadline);

/* ---- Waiting for several things ---- */

/* The yoke_ready bits that hold now. It takes nothing. */
int yoke_context_ready(yoke_context *context);

/* Waits until `test` returns something other than 0, and returns that, or YOKE_ERROR_TIMEOUT. It is called
 * again whenever any context's yoke_context_ready() may have changed, and after yoke_offload_wake(). */
int yoke_offload_wait(int (*test)(void *argument), void *argument, yoke_time deadline);
void yoke_offload_wake(void);

/* A descriptor for one poll or epoll loop; only wait for it to be readable. yoke_context_arm() clears it and
 * returns yoke_context_ready(); it becomes readable once that may have changed. */
int yoke_context_descriptor(yoke_context *context);
int yoke_context_arm(yoke_context *context);

/* ---- Memory ---- */

/* The context's YOKE_STORE_BYTES, below 4 GiB, from create to destroy; NULL for a bad handle. Add either an
 * offset or the address that the core has for a variable: the store is mapped at both places. Under
 * AddressSanitizer, which owns the second, reduce an address of firmware modulo YOKE_STORE_BYTES. */
void *yoke_context_store(yoke_context *context);

/* DMA on the core's behalf, complete on return: get fills the store from the host's memory. `local` is an
 * offset or a core's address. Fails with YOKE_ERROR_FOREIGN if either range is bad. */
int yoke_context_get(yoke_context *context, uint32_t local, const void *from, size_t size);
int yoke_context_put(yoke_context *context, uint32_t local, void *to, size_t size);

/* Zeroed pages in a region that every native core maps, so that DMA to them is a plain copy. NULL once
 * YOKE_OFFLOAD_REGION_BYTES are in use. Free accepts NULL, and fails with YOKE_ERROR_FOREIGN. */
void *yoke_offload_allocate(size_t size);
int yoke_offload_free(void *memory);

YOKE_END_DECLARATIONS

#endif
