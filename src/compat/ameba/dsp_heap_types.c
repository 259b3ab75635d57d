/* The typed heaps, which are Yoke's tier heaps. */
#include <dsp_heap_types.h>
#include <sram_heap.h>
#include <stdio.h>
#include <yoke/error.h>
#include <yoke/tier.h>

#include "compat/ameba/memories.h"
#include "compat/ameba/misuse.h"
#include "tasks/tasks.h"

/* Yoke's heaps would allow it, but the chip's do not. */
static void require_task(const char *call)
{
    if (yoke_tasks_in_interrupt())
        yoke_ameba_misuse(call, "the heaps cannot be used in an interrupt");
}

/* NULL is a result that programs expect, so one that was built without the memories is told why, once. */
static const yoke_memory *pool(const char *call, MALLOC_TYPES type)
{
    static bool explained;
    require_task(call);
    if ((unsigned)type > TYPE_SRAM)
        return NULL;
    const yoke_memory *memory = memory_of_type(type);
    if (!memory && !explained) {
        explained = true;
        fprintf(stderr,
                "%s: this program has no memory %s; put 'board: ameba-lite' in yoke.yaml and link with "
                "`yoke cc --core DSP`\n",
                call, name_of_type(type));
    }
    return memory;
}

bool dsp_heap_types_sram_is_alias(void)
{
    const yoke_memory *sram = memory_of_type(TYPE_SRAM);
    return sram && sram->is_default;
}

static void *granted(const char *call, void *block, bool asked_for_bytes, MALLOC_TYPES type)
{
    if (!block && asked_for_bytes && type == TYPE_SRAM && dsp_heap_types_sram_is_alias())
        yoke_ameba_misuse(call, "assertion failure: SRAM, which is the default heap, is exhausted");
    return block;
}

void *rtos_heap_types_malloc(uint32_t size, MALLOC_TYPES type)
{
    return granted(__func__, yoke_tier_alloc(pool(__func__, type), size), size, type);
}

void *rtos_heap_types_zmalloc(uint32_t size, MALLOC_TYPES type)
{
    return granted(__func__, yoke_tier_calloc(pool(__func__, type), 1, size), size, type);
}

void *rtos_heap_types_calloc(uint32_t num, uint32_t size, MALLOC_TYPES type)
{
    return granted(__func__, yoke_tier_calloc(pool(__func__, type), num, size), num && size, type);
}

void *rtos_heap_types_realloc(void *pbuf, uint32_t size, MALLOC_TYPES type)
{
    if (size)
        return granted(__func__, yoke_tier_realloc(pool(__func__, type), pbuf, size), true, type);
    rtos_heap_types_free(pbuf);
    return NULL;
}

void rtos_heap_types_free(void *pbuf)
{
    require_task(__func__);
    int result = yoke_tier_free(pbuf);
    if (result == YOKE_ERROR_NOT_OWNER)
        yoke_ameba_misuse(__func__, "the block is free already");
    if (result < 0)
        yoke_ameba_misuse(__func__, yoke_error_text(result));
}

static yoke_tier_stats statistics(const char *call, MALLOC_TYPES type)
{
    const yoke_memory *memory = pool(call, type);
    yoke_tier_stats stats = {0};
    int result = memory ? yoke_tier_get_stats(memory, &stats) : YOKE_OK;
    if (result < 0)
        yoke_ameba_misuse(call, yoke_error_text(result));
    return stats;
}

uint32_t rtos_heap_types_get_free_size(MALLOC_TYPES type)
{
    return (uint32_t)statistics(__func__, type).free;
}

uint32_t rtos_heap_types_get_largest_free_block(MALLOC_TYPES type)
{
    return (uint32_t)statistics(__func__, type).largest_free;
}

uint32_t rtos_heap_types_get_min_ever_free_size(MALLOC_TYPES type)
{
    return (uint32_t)statistics(__func__, type).least_free;
}

void dsp_heap_types_dump(void)
{
    for (MALLOC_TYPES type = TYPE_DTCM0; type <= TYPE_SRAM; type++) {
        const yoke_memory *memory = pool(__func__, type);
        int result = memory ? yoke_tier_dump(memory, printf) : YOKE_OK;
        if (result < 0)
            printf("%s: %s\n", memory->name, yoke_error_text(result));
    }
}

void *sram_malloc(int size)
{
    return size < 0 ? NULL : rtos_heap_types_malloc((uint32_t)size, TYPE_SRAM);
}

void *sram_calloc(int count, int size)
{
    return count < 0 || size < 0 ? NULL : rtos_heap_types_calloc((uint32_t)count, (uint32_t)size, TYPE_SRAM);
}

void sram_free(void *block)
{
    rtos_heap_types_free(block);
}

int sram_get_free_size(void)
{
    return (int)rtos_heap_types_get_free_size(TYPE_SRAM);
}
