/* The registers at their own address. */
#include "window/window.h"
#include "compat/dpu/unit.h"

static uint32_t load(void *context, uint32_t offset)
{
    (void)context;
    return yoke_dpu_load(offset, LEAVE_AND_SERVE_LATER);
}

static void store(void *context, uint32_t offset, uint32_t value, uint32_t lanes)
{
    (void)context;
    yoke_dpu_store(offset, value, lanes, LEAVE_AND_SERVE_LATER);
}

struct yoke_window yoke_dpu_window = {
    .name = "the DPU", .address = DPU_BASE, .size = DPU_BYTES, .load = load, .store = store};

/* What YOKE_WINDOW() does, except under ASan, which owns the address and leaves programs the accessors. */
__attribute__((weak)) void __asan_init(void);

static void reserve(void)
{
    if (!__asan_init)
        yoke_window_reserve(&yoke_dpu_window);
}

__attribute__((used, section(".preinit_array"))) static void (*reserve_first)(void) = reserve;

__attribute__((constructor(101))) static void open_window(void)
{
    if (!__asan_init)
        yoke_window_open(&yoke_dpu_window);
}
