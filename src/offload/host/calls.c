/* Serves a core's calls, on the thread that runs its context. */
#include "offload/host/internal.h"

enum {
    CALLED,
    GONE
};

static int look(void *argument)
{
    const yoke_context *context = argument;
    if (offload_load(&context->gone))
        return GONE;
    return offload_load(&context->wire->called) != context->serving ? CALLED : YOKE_ERROR_TIMEOUT;
}

static int serve(yoke_context *context, const struct offload_call *call)
{
    if (call->size > OFFLOAD_BUFFER_BYTES)
        return YOKE_ERROR_CORRUPT;
    switch (call->operation) {
    case OFFLOAD_GET:
    case OFFLOAD_PUT:
        return yoke_memory_copy_buffer(context, call->value, call->size, call->operation == OFFLOAD_PUT);
    case OFFLOAD_RESERVE:
    case OFFLOAD_STORE_IF:
    case OFFLOAD_STORE:
    case OFFLOAD_IS_RESERVED:
        return yoke_lines_serve(context, call);
    case OFFLOAD_TAKE_SIGNAL:
    case OFFLOAD_SIGNAL:
        return yoke_mail_serve(context, call);
    default:
        return yoke_files_serve(context, call);
    }
}

void yoke_calls_answer(yoke_context *context, int result)
{
    context->wire->result = result;
    offload_publish(&context->wire->answered, context->serving);
    yoke_mail_tell_core(context, BELL_RINGER_FENCES);
}

uint32_t yoke_calls_serve(yoke_context *context, struct offload_call *call)
{
    while (yoke_bell_wait(&context->wire->server_bell, BELL_RINGER_FENCES, look, context, YOKE_FOREVER) ==
           CALLED) {
        context->serving = offload_load(&context->wire->called);
        *call = *(volatile struct offload_call *)&context->wire->call;
        if (call->operation == OFFLOAD_START || call->operation == OFFLOAD_STOP)
            return call->operation;
        yoke_calls_answer(context, serve(context, call));
    }
    return 0;
}
