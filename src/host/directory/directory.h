/* The directory: the supervisor's half of the shared-memory protocol. It owns the system's memory, and on a
 * thread of its own answers members' requests to create, find and close things. It knows nothing of processes
 * or emulators. There is one per process, which it attaches as the member after the cores. Thread-safe. */
#ifndef YOKE_HOST_DIRECTORY_H
#define YOKE_HOST_DIRECTORY_H

#include <jansson.h>

#include <yoke/core.h>

#include "host/system.h"
#include "port/linux/link.h"

/* Creates the memory and the doorbells, and starts answering. `system` must outlive the directory. The thread
 * blocks all signals. Returns 0 or a yoke_error. */
int directory_open(const struct system *system, struct problem *problem);
void directory_close(void);

/* The memory and the doorbells, to pass on to a process that joins. Except on a board, the memory file's size
 * is a power of two, and at least 16 MiB. */
const struct yoke_link *directory_link(void);

/* For a firmware core, the far end of its doorbell: a stream socket for the emulator's serial port, the same
 * for every boot. A ring arrives there as one byte. Each byte that the firmware sends names a member to ring,
 * and can be read from directory_link()->doorbells[core]. */
int directory_serial_port(int core);

/* A firmware core's YOKE_WIRE_CONSOLE_BYTES of the area. */
void *directory_console(int core);

/* Gives a process, or firmware that is about to boot, a member's number on `core`: the core's id if that is
 * free. Fails with YOKE_ERROR_LIMIT. `process` is only for the status; 0 for firmware. */
int directory_join(int core, int process, struct problem *problem);

/* Releases all that a member holds, and frees its number. It must have stopped for good, or have detached.
 * Returns the cores that its will asks to halt, a bit each. */
uint64_t directory_leave(int member);

/* Says that the member's leaving is its own wish, and no death. */
void directory_note_detach(int member);

/* Publishes a core's state, and if it has gone up or down tells the members. */
void directory_show_core(int core, bool up, yoke_core_state state);

/* Whether a member of the core has come through yoke_attach(), and not detached. */
bool directory_is_attached(int core);

struct pulse {
    bool attached;
    bool alive;       /* a member has slept in Yoke, or called yoke_alive(), since the last pulse was taken */
    uint32_t traffic; /* changes when a member moves data */
};
struct pulse directory_take_pulse(int core);

/* Wakes those of the core's members that show life only by going back to sleep. */
void directory_ask_for_pulse(int core);

/* Rings a member's doorbell on behalf of firmware; ignores a number that is out of range. */
void directory_ring(uint32_t member);

/* Has the members record, and returns the header's `tracing` or a yoke_error. Until the trace stops,
 * `catalogue` is a file of host/trace/catalogue.h's entries. */
int directory_start_trace(int *catalogue, struct problem *problem);
void directory_stop_trace(void);

/* A new object with the arrays "members", "regions", "queues", "pools" and one for each other kind of object,
 * whose elements are flat objects, and the numbers "names" and "undelivered". "flows" has, in the order of
 * "queues", the running count of each sender's puts. */
json_t *directory_status(bool with_flows);

#endif
