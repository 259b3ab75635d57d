/* Events as the task scheduler sees them: it runs the callbacks itself. */
#ifndef YOKE_IPC_EVENT_H
#define YOKE_IPC_EVENT_H

#include <yoke/event.h>
#include <yoke/types.h>

/* What yoke_port_serve() is given. It is weak, and the scheduler replaces it. */
void yoke_events_handler(yoke_time deadline);

/* Whether this member has a listener. */
bool yoke_events_are_heard(void);

/* Runs the callback of the lowest pending event on the caller's thread. False if none is pending. */
bool yoke_events_run_next(void);

/* As yoke_event_listen(). The callback also runs once at the start, for what came just before. */
int yoke_events_listen_to_supervisor(yoke_listener *listener, unsigned id, yoke_event_callback *callback,
                                     void *context);

/* Listens to an event of the supervisor's, without a first call. */
int yoke_events_hear_supervisor(yoke_listener *listener, unsigned id, yoke_event_callback *callback);

#endif
