/* A gate's shared state. docs/wire-format.md explains the protocol. */
#ifndef YOKE_BASE_GATE_WIRE_H
#define YOKE_BASE_GATE_WIRE_H

#include <yoke/gate.h>

#include "base/bakery.h"

/* An atomic gate's word is three places of a byte each, the holder's lowest, and flags. A place holds a
 * member's number plus one, or 0. */
#define YOKE_GATE_PLACE_BITS 8U
#define YOKE_GATE_PLACE 0xFFU
#define YOKE_GATE_PLACES 0xFFFFFFU
#define YOKE_GATE_CROWDED 0x1000000U /* more are waiting in the bakery, and newcomers go behind them */
#define YOKE_GATE_NOTICE 0x2000000U  /* a holder never left, and no user has been told and left since */

struct yoke_wire_gate_parameters {
    uint32_t method; /* yoke_gate_method */
    uint32_t label;
};
YOKE_WIRE_SIZE(struct yoke_wire_gate_parameters, 8);

struct yoke_wire_gate {
    /* Written by the supervisor. */
    YOKE_LINE yoke_word method;
    yoke_word label;
    /* An atomic gate changes this by compare-and-swap. A software gate's holder writes its place, or the
     * notice. */
    YOKE_LINE yoke_word word;
    yoke_word front; /* the member that last held the bakery of an atomic gate */
    YOKE_LINE yoke_word tickets[];
};
YOKE_WIRE_SIZE(struct yoke_wire_gate, 256);

/* Only caches need each member's ticket in a line of its own. */
static inline uint32_t yoke_gate_ticket_stride(void)
{
    return yoke_local.layout.cached ? YOKE_WIRE_LINE : sizeof(yoke_word);
}

static inline uint32_t yoke_gate_state_bytes(void)
{
    return (uint32_t)sizeof(struct yoke_wire_gate) + yoke_local.layout.members * yoke_gate_ticket_stride();
}

static inline struct yoke_bakery yoke_gate_bakery(struct yoke_wire_gate *state)
{
    return (struct yoke_bakery){state->tickets, yoke_gate_ticket_stride()};
}

/* How the state of a heap or a list names its gate. */
struct yoke_wire_guard {
    yoke_word gate;
    yoke_word users_own; /* else the gate is private to the object */
};
YOKE_WIRE_SIZE(struct yoke_wire_guard, 8);

#endif
