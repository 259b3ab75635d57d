/* Gates: locks among all the threads, tasks and interrupt handlers of all cores.
 *
 * The holder may enter again. Waiters sleep, and get their turn in order of arrival; those of one member
 * first line up among themselves. If the holder's member leaves or dies, or its thread ends, the gate passes
 * on and the next to enter is told. A SYS/BIOS task must not end, or be deleted, while it holds or awaits a
 * gate. A gate orders memory accesses, but does no cache upkeep for your data. */
#ifndef YOKE_GATE_H
#define YOKE_GATE_H

#include <yoke/types.h>

YOKE_BEGIN_DECLARATIONS

typedef yoke_handle yoke_gate;

/* yoke_gate_enter()'s other success: the last holder never left, so what the gate guards may be half done. */
#define YOKE_GATE_ABANDONED 1

typedef enum yoke_gate_method {
    YOKE_GATE_AUTOMATIC, /* atomic if the system allows it, else software */
    YOKE_GATE_ATOMIC,    /* needs compare-and-swap on every core, and a region 0 that is not `cached` */
    YOKE_GATE_SOFTWARE,  /* needs only loads and stores; slower */
} yoke_gate_method;

/* Fields that you leave zero take their default. */
typedef struct yoke_gate_config {
    yoke_gate_method method;
    uint32_t label; /* yours; yoke_gate_describe() gives it to every member */
} yoke_gate_config;

typedef struct yoke_gate_info {
    yoke_gate_method method; /* never YOKE_GATE_AUTOMATIC */
    uint32_t label;
    int holder;       /* a core's id, or -1 */
    uint32_t waiting; /* members in line */
} yoke_gate_info;

/* Creates and opens a gate. `name` may be NULL. If the gate's creator has left while others keep it open,
 * creating it again with the same name and parameters adopts it. Fails with YOKE_ERROR_EXISTS, _LIMIT,
 * _UNSUPPORTED (the method), _TOO_BIG (the name) or _ARGUMENT. Asks the supervisor. */
int yoke_gate_create(const char *name, yoke_gate *gate);
int yoke_gate_create_with(const char *name, const yoke_gate_config *config, yoke_gate *gate);

/* Opens a gate, waiting until the deadline for it to be created. Opens are counted. Fails with
 * YOKE_ERROR_NOT_FOUND. Asks the supervisor. */
int yoke_gate_open(const char *name, yoke_time deadline, yoke_gate *gate);

/* Opens a gate whose handle another member passed on. Fails with YOKE_ERROR_BAD_HANDLE. Asks the supervisor.
 */
int yoke_gate_open_handle(yoke_gate gate);

/* Undoes a create or an open. It does not leave the gate. The name goes with the last close, and the gate
 * once nobody holds it and no heap or list uses it. Fails with YOKE_ERROR_BAD_HANDLE. Asks the supervisor. */
int yoke_gate_close(yoke_gate gate);

/* Waits until the deadline to hold the gate, and returns 0 or YOKE_GATE_ABANDONED.
 *
 * Fails with YOKE_ERROR_TIMEOUT, _BAD_HANDLE, _CORRUPT, or on firmware _LIMIT (more than YOKE_PORT_OBJECTS
 * gates held or awaited; each call on a heap or a list takes one too). Interrupt-safe: a handler is a holder
 * of its own, and times out at once if other code of its member holds or awaits the gate. */
int yoke_gate_enter(yoke_gate gate, yoke_time deadline);

/* Undoes one yoke_gate_enter() of this thread. Fails with YOKE_ERROR_NOT_OWNER, _BAD_HANDLE or _CORRUPT.
 * Never waits; interrupt-safe. */
int yoke_gate_leave(yoke_gate gate);

/* Describes a gate as it is at this moment. Fails with YOKE_ERROR_BAD_HANDLE, _ARGUMENT or _CORRUPT. Never
 * waits; interrupt-safe. */
int yoke_gate_describe(yoke_gate gate, yoke_gate_info *info);

YOKE_END_DECLARATIONS

#endif
