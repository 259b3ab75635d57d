/* The supervisor's part in lists. Members repair them, so it only makes them. */
#include <stdlib.h>
#include <string.h>

#include "host/directory/gate.h"
#include "ipc/list_wire.h"

static int create(struct object *list, struct request *request)
{
    yoke_gate gate = YOKE_NO_HANDLE;
    if (request->size != sizeof gate)
        return YOKE_ERROR_ARGUMENT;
    memcpy(&gate, request->data, sizeof gate);
    list->data = calloc(1, sizeof(struct yoke_guard));
    int result = list->data ? object_take_state(list, sizeof(struct yoke_wire_list)) : YOKE_ERROR_SYSTEM;
    if (result < 0)
        return result;
    struct yoke_wire_list *state = list->state;
    state->first = state->last = state->moving = YOKE_NULL_POINTER;
    return guard_open(list, gate, list->data, &state->guard);
}

static void destroy(struct object *list)
{
    if (list->data)
        guard_close(list->data);
}

static void describe(struct object *list, json_t *row)
{
    json_object_set_new(row, "elements", json_integer(yoke_list_count(list->handle)));
}

const struct kind list_kind = {
    .title = "lists",
    .create = create,
    .destroy = destroy,
    .describe = describe,
};
