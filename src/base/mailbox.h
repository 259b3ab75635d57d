/* The steps of a request to the supervisor. yoke_ask() takes them in a row; the task scheduler lets any task
 * take the last two. A program has one or the other, so they are inline. */
#ifndef YOKE_BASE_MAILBOX_H
#define YOKE_BASE_MAILBOX_H

#include "base/ask.h"

/* A request has no deadline, so it must not depend on words that a stray write can spoil. */
#define YOKE_ASK_AGAIN_AFTER UINT64_C(1000000000)

static inline bool yoke_mailbox_take(void)
{
    yoke_port_key key = yoke_lock_enter(&yoke_local.lock, YOKE_LOCK_MEMBER);
    bool busy = __atomic_load_n(&yoke_local.asking, __ATOMIC_ACQUIRE);
    if (!busy) /* its user gives it up without the lock, and a store here could undo that */
        __atomic_store_n(&yoke_local.asking, true, __ATOMIC_RELAXED);
    yoke_lock_leave(&yoke_local.lock, YOKE_LOCK_MEMBER, key);
    return !busy;
}

/* The answer is there once its sequence differs from `answered`, which is that of the one before. */
static inline int yoke_mailbox_post(const struct yoke_ask *ask, uint32_t answered)
{
    struct yoke_wire_request *request = &yoke_local.self->request;
    const char *name = ask->name ? ask->name : "";
    size_t length = 0;
    while (name[length]) {
        if (++length > YOKE_NAME_MAX)
            return YOKE_ERROR_TOO_BIG;
    }
    if (ask->name && !length)
        return YOKE_ERROR_ARGUMENT;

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
    return YOKE_OK;
}

static inline void yoke_mailbox_post_again(uint32_t answered)
{
    yoke_poke(&yoke_local.self->request.sequence, answered + 1);
    yoke_port_ring(yoke_local.layout.cores, UINT32_MAX);
}

static inline int yoke_mailbox_read(struct yoke_ask *ask)
{
    const struct yoke_wire_answer *answer = &yoke_local.self->answer;
    int result = (int)yoke_peek(&answer->result);
    ask->handle = yoke_peek(&answer->handle);
    if (result > 0 && ask->reply) {
        if ((size_t)result > ask->capacity || result > YOKE_VALUE_MAX)
            return YOKE_ERROR_TOO_BIG;
        yoke_fetch(ask->reply, answer->data, (size_t)result);
    }
    return result;
}

static inline void yoke_mailbox_give_up(void)
{
    __atomic_store_n(&yoke_local.asking, false, __ATOMIC_RELEASE);
    yoke_member_wake(yoke_local.member);
}

#endif
