#include "base/ask.h"

/* The supervisor waits only briefly for the gate of a region's heap. This many tries take about a second. */
#define CREATE_TRIES 50U
#define ASK_AGAIN_AFTER UINT64_C(1000000000)

static int take_mailbox(void *context, uint32_t *channels)
{
    (void)context;
    (void)channels;
    yoke_port_key key = yoke_lock_enter(&yoke_local.lock, YOKE_LOCK_MEMBER);
    bool busy = __atomic_load_n(&yoke_local.asking, __ATOMIC_ACQUIRE);
    if (!busy) /* its user gives it up without the lock, and a store here could undo that */
        __atomic_store_n(&yoke_local.asking, true, __ATOMIC_RELAXED);
    yoke_lock_leave(&yoke_local.lock, YOKE_LOCK_MEMBER, key);
    return busy ? YOKE_ERROR_TIMEOUT : YOKE_OK;
}

static int exchange(struct yoke_ask *ask)
{
    struct yoke_wire_request *request = &yoke_local.self->request;
    const struct yoke_wire_answer *answer = &yoke_local.self->answer;

    const char *name = ask->name ? ask->name : "";
    size_t length = 0;
    while (name[length]) {
        if (++length > YOKE_NAME_MAX)
            return YOKE_ERROR_TOO_BIG;
    }
    if (ask->name && !length)
        return YOKE_ERROR_ARGUMENT;

    uint32_t answered = yoke_peek(&answer->sequence);
    yoke_area_invalidate(request, sizeof *request);
    request->operation = ask->operation;
    request->kind = ask->kind;
    request->handle = ask->handle;
    request->size = ask->size;
    yoke_copy(request->name, name, length + 1);
    yoke_copy(request->data, ask->data, ask->size);
    yoke_area_write_back(request, sizeof *request);
    yoke_store(&request->sequence, answered + 1);
    yoke_member_wake(yoke_local.layout.cores);

    /* A request has no deadline, so it must not depend on words that a stray write can spoil. */
    int result;
    while ((result = yoke_wait_for_change(&answer->sequence, answered, yoke_port_now() + ASK_AGAIN_AFTER)) ==
           YOKE_ERROR_TIMEOUT) {
        yoke_poke(&request->sequence, answered + 1);
        yoke_port_ring(yoke_local.layout.cores, UINT32_MAX);
    }
    if (result < 0)
        return result;
    result = (int)yoke_peek(&answer->result);
    ask->handle = yoke_peek(&answer->handle);
    if (result > 0 && ask->reply) {
        if ((size_t)result > ask->capacity || result > YOKE_VALUE_MAX)
            return YOKE_ERROR_TOO_BIG;
        yoke_fetch(ask->reply, answer->data, (size_t)result);
    }
    return result;
}

int yoke_ask(struct yoke_ask *ask)
{
    if (!yoke_local.header)
        return YOKE_ERROR_NOT_ATTACHED;
    int result = yoke_wait_for(take_mailbox, NULL, &yoke_local.self->general, YOKE_FOREVER);
    if (result < 0)
        return result;
    result = exchange(ask);
    __atomic_store_n(&yoke_local.asking, false, __ATOMIC_RELEASE);
    yoke_member_wake(yoke_local.member);
    return result;
}

int yoke_ask_until_found(struct yoke_ask *ask, yoke_time deadline)
{
    if (!yoke_local.header)
        return YOKE_ERROR_NOT_ATTACHED;
    const yoke_word *names_added = &yoke_local.header->names_added;
    for (;;) {
        uint32_t seen = yoke_load(names_added);
        int result = yoke_ask(ask);
        if (result != YOKE_ERROR_NOT_FOUND || yoke_expired(deadline))
            return result;
        yoke_wait_for_change(names_added, seen, deadline); /* however it ends, the next request tells */
    }
}

static int ask_for_handle(struct yoke_ask *ask, yoke_time deadline, yoke_handle *handle)
{
    if (!handle)
        return YOKE_ERROR_ARGUMENT;
    int result = yoke_ask_until_found(ask, deadline);
    *handle = result < 0 ? YOKE_NO_HANDLE : ask->handle;
    return result;
}

int yoke_ask_create(enum yoke_kind kind, const char *name, const void *parameters, size_t size,
                    yoke_handle *handle)
{
    struct yoke_ask ask = {
        .operation = YOKE_ASK_CREATE, .kind = kind, .name = name, .data = parameters, .size = (uint16_t)size};
    int result = YOKE_ERROR_TIMEOUT;
    for (uint32_t tries = CREATE_TRIES; tries && result == YOKE_ERROR_TIMEOUT; tries--)
        result = ask_for_handle(&ask, YOKE_NO_WAIT, handle);
    return result;
}

int yoke_ask_open(enum yoke_kind kind, const char *name, yoke_time deadline, yoke_handle *handle)
{
    struct yoke_ask ask = {.operation = YOKE_ASK_OPEN, .kind = kind, .name = name ? name : ""};
    return ask_for_handle(&ask, deadline, handle);
}

int yoke_ask_open_handle(enum yoke_kind kind, yoke_handle handle)
{
    return yoke_ask(&(struct yoke_ask){.operation = YOKE_ASK_OPEN, .kind = kind, .handle = handle});
}

int yoke_ask_close(enum yoke_kind kind, yoke_handle handle)
{
    return yoke_ask(&(struct yoke_ask){.operation = YOKE_ASK_CLOSE, .kind = kind, .handle = handle});
}

void yoke_ask_for_sweep(void)
{
    yoke_port_key key = yoke_lock_enter(&yoke_local.lock, YOKE_LOCK_MEMBER);
    yoke_store(&yoke_local.self->strays, yoke_peek(&yoke_local.self->strays) + 1);
    yoke_lock_leave(&yoke_local.lock, YOKE_LOCK_MEMBER, key);
    yoke_member_wake(yoke_local.layout.cores);
}
