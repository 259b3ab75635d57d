/* How a heap or a list holds its gate for one call. */
#ifndef YOKE_BASE_GATE_H
#define YOKE_BASE_GATE_H

#include "base/gate_wire.h"

struct yoke_guard {
    yoke_gate gate;
    bool users_own;
    /* From enter to leave. */
    bool keep_notice; /* it is for the gate's user, not for us */
    struct yoke_gate_view *view;
    yoke_port_key key;
};

static inline struct yoke_guard yoke_guard_from(const struct yoke_wire_guard *wire)
{
    return (struct yoke_guard){.gate = yoke_peek(&wire->gate), .users_own = yoke_peek(&wire->users_own)};
}

/* YOKE_NO_HANDLE for a private gate. */
static inline yoke_gate yoke_guard_users_gate(const struct yoke_wire_guard *wire)
{
    return yoke_peek(&wire->users_own) ? yoke_peek(&wire->gate) : YOKE_NO_HANDLE;
}

/* Waits without limit for a user's gate, and for a second for a private one. It also keeps interrupts and
 * other tasks out until the leave, so that a handler can use the same object. Returns 0 or a yoke_error. */
int yoke_guard_enter(struct yoke_guard *guard);

/* The same with a deadline, for the supervisor. */
int yoke_guard_enter_until(struct yoke_guard *guard, yoke_time deadline);

void yoke_guard_leave(const struct yoke_guard *guard);

/* NULL unless the handle is that of a living gate. */
struct yoke_wire_gate *yoke_gate_state(yoke_gate gate);

#endif
