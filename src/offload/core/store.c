#include "offload/core/store.h"

#include "offload/core/core.h"

static char *stack_bottom;

char *yoke_store_stack_bottom(void)
{
    return stack_bottom ? stack_bottom : store_past_guard(yoke_store_data_end);
}

bool yoke_store_claim(const char *end)
{
    char *old = yoke_store_stack_bottom(), *bottom = store_past_guard(end);
    if (bottom <= old)
        return true;
    /* Constructors, and a program that runs alone, have their stack elsewhere. */
    uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
    uintptr_t in_use =
        frame - (uintptr_t)yoke_store_start < YOKE_STORE_BYTES ? frame : (uintptr_t)store_end();
    if ((uintptr_t)bottom + STORE_LEAST_STACK_BYTES > in_use)
        return false;
    stack_bottom = bottom;
    if (yoke_host_wire)
        yoke_store_move_guard(old, bottom);
    return true;
}
