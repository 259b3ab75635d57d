/* Atomic lines. The host does each step under a lock of its own, so a core that dies leaves none held. */
#include <string.h>

#include "offload/host/internal.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static yoke_context *reservers;

/* Ends the reservations that are this context's, or on this line. */
static void cancel(const yoke_context *context, uint64_t address)
{
    for (yoke_context **link = &reservers; *link;) {
        yoke_context *reserver = *link;
        if (reserver == context || reserver->reserved_address == address) {
            reserver->reserved_address = 0;
            *link = reserver->next_reserver;
        } else {
            link = &reserver->next_reserver;
        }
    }
}

/* Overwrites the start of the wire's buffer. */
static bool holds(yoke_context *context)
{
    return context->reserved_address &&
           yoke_memory_copy_buffer(context, context->reserved_address, YOKE_ATOMIC_LINE_BYTES, false) == 0 &&
           memcmp(context->wire->buffer, context->reserved_bytes, YOKE_ATOMIC_LINE_BYTES) == 0;
}

static int reserve(yoke_context *context, uint64_t address)
{
    cancel(context, 0);
    int result = yoke_memory_copy_buffer(context, address, YOKE_ATOMIC_LINE_BYTES, false);
    if (result < 0)
        return result;
    memcpy(context->reserved_bytes, context->wire->buffer, YOKE_ATOMIC_LINE_BYTES);
    context->reserved_address = address;
    context->next_reserver = reservers;
    reservers = context;
    return 0;
}

static int store(yoke_context *context, uint64_t address)
{
    cancel(NULL, address);
    return yoke_memory_copy_buffer(context, address, YOKE_ATOMIC_LINE_BYTES, true);
}

static int store_if_reserved(yoke_context *context, uint64_t address)
{
    unsigned char line[YOKE_ATOMIC_LINE_BYTES];
    memcpy(line, context->wire->buffer, sizeof line);
    bool reserved = context->reserved_address == address && holds(context);
    cancel(context, 0);
    if (!reserved)
        return 0;
    memcpy(context->wire->buffer, line, sizeof line);
    int result = store(context, address);
    return result < 0 ? result : 1;
}

int yoke_lines_serve(yoke_context *context, const struct offload_call *call)
{
    if (call->value % YOKE_ATOMIC_LINE_BYTES)
        return YOKE_ERROR_ARGUMENT;
    pthread_mutex_lock(&lock);
    int result = call->operation == OFFLOAD_RESERVE    ? reserve(context, call->value)
                 : call->operation == OFFLOAD_STORE    ? store(context, call->value)
                 : call->operation == OFFLOAD_STORE_IF ? store_if_reserved(context, call->value)
                                                       : holds(context);
    pthread_mutex_unlock(&lock);
    return result;
}

void yoke_lines_forget(yoke_context *context)
{
    pthread_mutex_lock(&lock);
    cancel(context, 0);
    pthread_mutex_unlock(&lock);
}
