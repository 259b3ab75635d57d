#include <FreeRTOS.h>
#include <xtensa/hal.h>
#include <yoke/wait.h>

#include "base/upkeep.h"
#include "port/port.h"
#include "tasks/tasks.h"

void xthal_dcache_region_writeback(void *address, unsigned size)
{
    yoke_upkeep_anywhere(yoke_cache_write_back, address, size);
}

void xthal_dcache_region_invalidate(void *address, unsigned size)
{
    yoke_upkeep_anywhere(yoke_cache_invalidate, address, size);
}

/* The chip does both to a line at once. Here an interrupt's store between the two would be dropped. */
static void write_back_and_invalidate(const void *address, size_t size)
{
    bool was_held = yoke_tasks_hold();
    yoke_upkeep_anywhere(yoke_cache_write_back, address, size);
    yoke_upkeep_anywhere(yoke_cache_invalidate, address, size);
    yoke_tasks_release(was_held);
}

void xthal_dcache_region_writeback_inv(void *address, unsigned size)
{
    write_back_and_invalidate(address, size);
}

void xthal_dcache_line_writeback(void *address)
{
    xthal_dcache_region_writeback(address, 1);
}

void xthal_dcache_line_invalidate(void *address)
{
    xthal_dcache_region_invalidate(address, 1);
}

void xthal_dcache_line_writeback_inv(void *address)
{
    write_back_and_invalidate(address, 1);
}

void xthal_dcache_all_writeback(void)
{
    yoke_upkeep_anywhere(yoke_cache_write_back, NULL, SIZE_MAX);
}

void xthal_dcache_all_writeback_inv(void)
{
    write_back_and_invalidate(NULL, SIZE_MAX);
}

void xthal_dcache_sync(void)
{
    yoke_port_fence();
}

void xthal_icache_region_invalidate(void *address, unsigned size)
{
    __builtin___clear_cache(address, (char *)address + size);
}

unsigned xthal_get_ccount(void)
{
    yoke_tasks_catch_up(); /* programs spin on it, and on Linux no interrupt is taken inside the clock */
    return (unsigned)(yoke_now() / (1000000000u / configCPU_CLOCK_HZ));
}
