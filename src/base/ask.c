#include "base/ask.h"

#include "base/mailbox.h"

/* The supervisor waits only briefly for the gate of a region's heap. This many tries take about a second. */
#define CREATE_TRIES 50U

static int take_mailbox(void *context, uint32_t *channels)
{
    (void)context;
    (void)channels;
    return yoke_mailbox_take() ? YOKE_OK : YOKE_ERROR_TIMEOUT;
}

static int exchange(struct yoke_ask *ask)
{
    const yoke_word *sequence = &yoke_local.self->answer.sequence;
    uint32_t answered = yoke_peek(sequence);
    int result = yoke_mailbox_post(ask, answered);
    if (result < 0)
        return result;
    while ((result = yoke_wait_for_change(sequence, answered, yoke_port_now() + YOKE_ASK_AGAIN_AFTER)) ==
           YOKE_ERROR_TIMEOUT)
        yoke_mailbox_post_again(answered);
    return result < 0 ? result : yoke_mailbox_read(ask);
}

int yoke_ask_alone(struct yoke_ask *ask)
{
    if (!yoke_local.header)
        return YOKE_ERROR_NOT_ATTACHED;
    int result = yoke_wait_for(take_mailbox, NULL, &yoke_local.self->general, YOKE_FOREVER);
    if (result < 0)
        return result;
    result = exchange(ask);
    yoke_mailbox_give_up();
    return result;
}

int yoke_ask(struct yoke_ask *ask) __attribute__((weak, alias("yoke_ask_alone")));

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
