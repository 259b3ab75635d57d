/* Joining a system, and its cores. A core's id is its position in the system file. */
#ifndef YOKE_CORE_H
#define YOKE_CORE_H

#include <yoke/types.h>

YOKE_BEGIN_DECLARATIONS

#define YOKE_CORES_MAX 64
#define YOKE_CORE_NAME_MAX 31

typedef enum yoke_core_state {
    YOKE_CORE_OFFLINE, /* nothing is loaded */
    YOKE_CORE_LOADED,  /* in memory, before its first instruction */
    YOKE_CORE_RUNNING,
    YOKE_CORE_EXITED, /* its program ended with status 0 */
    YOKE_CORE_FAILED, /* its program ended in any other way, unasked */
    YOKE_CORE_HALTED, /* stopped by yoke_core_halt() */
} yoke_core_state;

/* Makes this process or firmware image a member of its system. Calls are counted.
 *
 * A process that the supervisor did not start finds the system file in $YOKE_SYSTEM, else ./yoke.yaml, joins
 * the core named in $YOKE_CORE, else HOST, and starts a supervisor if none runs. The child of a fork() is not
 * attached; it may attach as a member of its own.
 *
 * Fails with YOKE_ERROR_SUPERVISOR, _VERSION, _LIMIT, _NOT_FOUND (no such core), _CORRUPT or _SYSTEM; on
 * Linux the cause also goes to standard error. Asks the supervisor. */
int yoke_attach(void);

/* Undoes one yoke_attach(). The last one deletes this member's queues and names, closes its pools and frees
 * the messages that it holds; what it has sent still arrives. No other thread may be inside Yoke then.
 * Ending the program has the same effect. Fails with YOKE_ERROR_NOT_ATTACHED, or _STATE in an event callback.
 * Asks the supervisor. */
int yoke_detach(void);

/* The id of this core, and the number of cores. Fail with YOKE_ERROR_NOT_ATTACHED. Interrupt-safe. */
int yoke_core_self(void);
int yoke_core_count(void);

/* The id of the core with this name, or YOKE_ERROR_NOT_FOUND. Case matters. Interrupt-safe. */
int yoke_core_id(const char *name);

/* The core's name, valid until detach, or NULL for a bad id. Interrupt-safe. */
const char *yoke_core_name(int core);

YOKE_END_DECLARATIONS

#endif
