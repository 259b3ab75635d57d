/* How yoke_message_free() frees a heap's message without making firmware link the heap. */
#ifndef YOKE_MEMORY_HEAP_MESSAGE_H
#define YOKE_MEMORY_HEAP_MESSAGE_H

#include "base/ask.h"
#include "memory/message.h"

/* Frees a checked message. NULL in firmware that calls no other function of the heap. */
YOKE_PORT_OPTIONAL int yoke_heap_take_back(void *message, yoke_pointer pointer, yoke_handle origin);

/* The supervisor frees what this member cannot: its next sweep finds the message held in its own name. */
static inline int yoke_heap_message_free(void *message, yoke_pointer pointer, yoke_handle origin)
{
    int (*take_back)(void *, yoke_pointer, yoke_handle) = yoke_heap_take_back;
    int result = take_back ? take_back(message, pointer, origin) : YOKE_ERROR_TIMEOUT;
    if (result != YOKE_ERROR_TIMEOUT)
        return result;
    yoke_message_keep_up(yoke_port_invalidate, message, pointer);
    yoke_message_set_state(yoke_header_of(message), pointer, YOKE_MESSAGE_HELD + yoke_local.layout.cores);
    yoke_ask_for_sweep();
    return YOKE_OK;
}

#endif
