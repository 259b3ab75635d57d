/* Processes that cores started and left behind. Linux hands them to us, so none of them outlives the system.
 */
#ifndef YOKE_HOST_SUPERVISOR_ORPHANS_H
#define YOKE_HOST_SUPERVISOR_ORPHANS_H

#include <stdbool.h>
#include <sys/types.h>

struct orphans {
    pid_t *spared; /* children from before this program, such as a shell's >(tee FILE); ends with 0 */
};

void orphans_adopt(struct orphans *orphans);

/* Reaps the children that have ended, except for cores. */
void orphans_reap(const struct orphans *orphans, bool (*is_core)(const void *context, pid_t process),
                  const void *context);

/* Kills them all and waits for that. No core may be left. */
void orphans_kill(const struct orphans *orphans);

void orphans_forget(struct orphans *orphans);

#endif
