/* How a module below the task scheduler shares its thread: the calls of tasks/tasks.h, as weak names that the
 * scheduler replaces. Without it, or on another thread, they do nothing. */
#ifndef YOKE_BASE_ALARM_H
#define YOKE_BASE_ALARM_H

#include <yoke/types.h>

struct yoke_timer {
    struct yoke_timer *next;
    struct yoke_timer *previous; /* the first one's is the last */
    yoke_time deadline;          /* 0 while it is not running */
    void (*expire)(struct yoke_timer *timer);
};

/* yoke_tasks_hold() and yoke_tasks_release(). */
bool yoke_alarm_hold(void);
void yoke_alarm_release(bool was_held);

/* Has the timer expire at the deadline or before. Needs the hold. */
void yoke_alarm_set(struct yoke_timer *timer, yoke_time deadline);

#endif
