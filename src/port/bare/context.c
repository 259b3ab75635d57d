/* The part of port/tasks.h that all firmware targets share. */
#include "port/bare/context.h"

#include <errno.h>
#include <stdlib.h>

#include "port/bare/bare.h"

#define STACK_EXTRA 4096u /* event callbacks run on the stack of the task that they interrupt */
#define STACK_ALIGNMENT 16u
#define CANARY 0x57AC4B07u
#define CANARIES 16u

/* The stack follows. Few processors can guard it, so a switch checks whether it has run into the canaries. */
struct yoke_port_context {
    void *stack_pointer;
    uint32_t canaries[CANARIES];
};

static void set_canaries(struct yoke_port_context *context)
{
    for (size_t i = 0; i < CANARIES; i++)
        context->canaries[i] = CANARY;
}

static struct yoke_port_context first;
static yoke_port_interrupt *scheduler;
static volatile bool interrupted; /* of the current context */
static bool missed;

bool yoke_bare_begin_interrupt(void)
{
    missed = interrupted;
    interrupted = true;
    if (missed)
        scheduler(false);
    return !missed;
}

bool yoke_bare_end_interrupt(void)
{
    interrupted = false;
    return missed;
}

struct yoke_port_context *yoke_port_start_tasks(yoke_port_interrupt *interrupt)
{
    set_canaries(&first);
    scheduler = interrupt;
    yoke_bare_route_interrupts(interrupt);
    return &first;
}

struct yoke_port_context *yoke_port_context_create(void (*entry)(void), size_t stack_size)
{
    if (stack_size > SIZE_MAX / 4)
        return NULL;
    size_t size = sizeof(struct yoke_port_context) + STACK_EXTRA + stack_size;
    struct yoke_port_context *context = malloc(size);
    if (!context)
        return NULL;
    char *end = (char *)context + size;
    uint32_t *top = (uint32_t *)(end - (uintptr_t)end % STACK_ALIGNMENT);
    set_canaries(context);
    context->stack_pointer = yoke_bare_prepare_stack((uint32_t *)(context + 1), top, entry);
    return context;
}

void yoke_port_context_delete(struct yoke_port_context *context)
{
    free(context);
}

void yoke_port_context_switch(struct yoke_port_context *from, struct yoke_port_context *to)
{
    bool overflowed = from != &first && (uintptr_t)__builtin_frame_address(0) < (uintptr_t)(from + 1);
    for (size_t i = 0; i < CANARIES; i++)
        overflowed |= from->canaries[i] != CANARY;
    if (overflowed)
        yoke_bare_end(YOKE_ENDING_STACK_OVERFLOW, 0, 0);
    int error = errno;
    bool was_interrupted = interrupted;
    interrupted = false; /* for a new context, which does not start here */
    yoke_bare_swap(&from->stack_pointer, to->stack_pointer);
    interrupted = was_interrupted;
    errno = error;
}

/* Every ring interrupts, for as long as the handler is in place; a detach removes it. */
void yoke_port_interrupt_on_ring(uint32_t ticket)
{
    yoke_port_serve(yoke_port_ring_handler);
    if (yoke_port_ticket() != ticket)
        yoke_port_set_alarm(yoke_port_now());
}

bool yoke_port_is_locked(void)
{
    yoke_port_key outer = yoke_port_lock();
    yoke_port_key inner = yoke_port_lock();
    yoke_port_unlock(inner);
    yoke_port_unlock(outer);
    return outer == inner;
}
