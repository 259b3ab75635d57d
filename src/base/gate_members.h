/* A gate among members. At most one thread of a member may be entering, and for a software gate, entering or
 * holding; gate.c sees to that. */
#ifndef YOKE_BASE_GATE_MEMBERS_H
#define YOKE_BASE_GATE_MEMBERS_H

#include "base/gate_wire.h"

YOKE_HOT uint32_t yoke_gate_own_place(void)
{
    return yoke_local.member + 1;
}

/* Return what yoke_gate_enter() does. */
int yoke_gate_enter_atomic(struct yoke_wire_gate *state, yoke_time deadline);
int yoke_gate_enter_software(struct yoke_wire_gate *state, yoke_time deadline);

/* `notice` is YOKE_GATE_NOTICE to leave one for the next holder, else 0. `word` is a guess at the gate's. */
int yoke_gate_leave_atomic(struct yoke_wire_gate *state, uint32_t word, uint32_t notice);
int yoke_gate_leave_software(struct yoke_wire_gate *state, uint32_t notice);

/* For the supervisor: takes a member that has stopped for good out of the gate and its line. */
void yoke_gate_evict(struct yoke_wire_gate *state, uint32_t member);

/* The holder's member number, or -1, and how many members wait. */
int yoke_gate_holder(struct yoke_wire_gate *state, uint32_t *waiting);

#endif
