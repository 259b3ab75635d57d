/* A list's shared state. docs/wire-format.md explains the protocol. */
#ifndef YOKE_IPC_LIST_WIRE_H
#define YOKE_IPC_LIST_WIRE_H

#include <yoke/list.h>

#include "base/gate_wire.h"

struct yoke_wire_list {
    /* Written by the supervisor. */
    YOKE_LINE struct yoke_wire_guard guard;
    /* Written by the gate's holder. */
    YOKE_LINE yoke_word first; /* portable pointers; YOKE_NULL_POINTER ends the list both ways */
    yoke_word last;
    yoke_word count;
    /* The element that is being added or removed, else YOKE_NULL_POINTER, and the list as it is with it. */
    yoke_word moving;
    yoke_word moving_previous;
    yoke_word moving_next;
    yoke_word moving_count;
};
YOKE_WIRE_SIZE(struct yoke_wire_list, 256);
YOKE_WIRE_SIZE(yoke_list_element, 8);

#endif
