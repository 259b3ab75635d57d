/* The supervisor's part in gates: choosing the method, and passing on the gate of a departed member. */
#include "host/directory/gate.h"

#include <string.h>

#include "base/gate_members.h"

/* Processes and emulated cores have compare-and-swap, but caches that are not coherent defeat it. On a board
 * it may not reach the other core, and the host's device memory need not take it at all. */
static bool atomics_work(void)
{
    return !directory.layout.wire.cached && !directory.system->shared_memory.size;
}

static int build(struct object *gate, struct yoke_wire_gate_parameters wanted)
{
    if (wanted.method > YOKE_GATE_SOFTWARE)
        return YOKE_ERROR_ARGUMENT;
    if (wanted.method == YOKE_GATE_ATOMIC && !atomics_work())
        return YOKE_ERROR_UNSUPPORTED;
    int result = object_take_state(gate, yoke_gate_state_bytes());
    if (result < 0)
        return result;
    struct yoke_wire_gate *state = gate->state;
    state->method =
        wanted.method != YOKE_GATE_SOFTWARE && atomics_work() ? YOKE_GATE_ATOMIC : YOKE_GATE_SOFTWARE;
    state->label = wanted.label;
    return YOKE_OK;
}

static int create(struct object *gate, struct request *request)
{
    struct yoke_wire_gate_parameters wanted;
    memcpy(&wanted, request->data, sizeof wanted);
    return request->size == sizeof wanted ? build(gate, wanted) : YOKE_ERROR_ARGUMENT;
}

static void take_over(struct object *gate, uint32_t member)
{
    if (gate->state)
        yoke_gate_evict(gate->state, member);
}

static bool busy(struct object *gate)
{
    uint32_t waiting = 0;
    return gate->state && (yoke_gate_holder(gate->state, &waiting) >= 0 || waiting);
}

static void describe(struct object *gate, json_t *row)
{
    yoke_gate_info info = {.holder = -1};
    yoke_gate_describe(gate->handle, &info);
    json_object_update_new(row, json_pack("{ss ss sI}", "method",
                                          info.method == YOKE_GATE_ATOMIC ? "atomic" : "software", "holder",
                                          info.holder < 0 ? "" : directory.system->cores[info.holder].name,
                                          "waiting", (json_int_t)info.waiting));
}

const struct kind gate_kind = {
    .title = "gates",
    .create = create,
    .take_over = take_over,
    .busy = busy,
    .describe = describe,
};

/* It bears its owner's name in the status, but cannot be found by it. */
static int make_private(const struct object *owner, struct object **gate)
{
    int result = object_make(YOKE_KIND_GATE, gate);
    if (result < 0)
        return result;
    memcpy((*gate)->name, owner->name, sizeof owner->name);
    result = build(*gate, (struct yoke_wire_gate_parameters){.method = YOKE_GATE_AUTOMATIC});
    if (result < 0)
        object_drop(*gate);
    else
        object_publish(*gate);
    return result;
}

int guard_open(const struct object *owner, yoke_gate wanted, struct yoke_guard *guard,
               struct yoke_wire_guard *wire)
{
    struct object *gate = object_find(wanted);
    if (wanted == YOKE_NO_HANDLE) {
        int result = make_private(owner, &gate);
        if (result < 0)
            return result;
    } else if (gate && gate->kind == &gate_kind && gate->holds) {
        object_hold(gate);
    } else {
        return YOKE_ERROR_BAD_HANDLE;
    }
    wire->gate = guard->gate = gate->handle;
    wire->users_own = guard->users_own = wanted != YOKE_NO_HANDLE;
    return YOKE_OK;
}

void guard_close(const struct yoke_guard *guard)
{
    if (guard->gate != YOKE_NO_HANDLE)
        object_drop(object_find(guard->gate));
}
