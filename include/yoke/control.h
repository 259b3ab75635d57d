/* Loading, starting and inspecting cores, from any attached Linux process: what the `yoke` commands do.
 *
 * Every function asks the supervisor, and fails with YOKE_ERROR_NOT_ATTACHED, _SUPERVISOR, or _ARGUMENT for a
 * bad core id. A core's state outlives the process that changed it. */
#ifndef YOKE_CONTROL_H
#define YOKE_CONTROL_H

#include <yoke/types.h>

YOKE_BEGIN_DECLARATIONS

typedef enum yoke_core_state {
    YOKE_CORE_OFFLINE, /* nothing is loaded */
    YOKE_CORE_LOADED,  /* in memory, before its first instruction */
    YOKE_CORE_RUNNING,
    YOKE_CORE_EXITED, /* its program ended with status 0 */
    YOKE_CORE_FAILED, /* its program ended in any other way, unasked */
} yoke_core_state;

typedef struct yoke_core_status {
    yoke_core_state state;
    int exit_status; /* once ended: the status, or 128 plus the signal */
    uint32_t boots;  /* how often it has been started */
} yoke_core_status;

/* Loads an image without starting it. `image` NULL means the system file's program, and `arguments` NULL its
 * arguments; otherwise `arguments` ends with NULL and omits the program's name. Fails with YOKE_ERROR_IMAGE,
 * _SYSTEM, or _STATE if the core runs. */
int yoke_core_load(int core, const char *image, const char *const *arguments);

/* Starts the loaded image. If none is loaded it first loads the last one again, or else the system file's
 * program. Fails as yoke_core_load() does. */
int yoke_core_start(int core);

/* Stops and unloads the core; stopping one that is offline succeeds. On return it has stopped for good, and
 * its queues, names and messages are released. */
int yoke_core_stop(int core);

/* Reports the core's state. */
int yoke_core_describe(int core, yoke_core_status *status);

/* The address, as the core sees it, of a symbol of its loaded or running image. Fails with
 * YOKE_ERROR_NOT_FOUND or _STATE. */
int yoke_core_symbol(int core, const char *name, uint64_t *address);

/* Copy from and to the memory of a loaded or running core, at its own addresses. Fail with YOKE_ERROR_STATE,
 * or _FOREIGN where the core has no memory; a failed write may have been done in part. */
int yoke_core_read(int core, uint64_t address, void *buffer, size_t size);
int yoke_core_write(int core, uint64_t address, const void *buffer, size_t size);

/* The cause, in words, of this thread's last failed call in this header; never NULL. Never waits. */
const char *yoke_control_message(void);

YOKE_END_DECLARATIONS

#endif
