#include <ti/sysbios/heaps/HeapMem.h>

#include "compat/bios/iheap.h"
#include "compat/bios/module.h"
#include "memory/arena.h"

DEFINE_PARAMS(HeapMem)

static const struct yoke_arena *arena_of(struct yoke_iheap *heap)
{
    return ((HeapMem_Handle)heap)->arena;
}

static void *take(struct yoke_iheap *heap, size_t size, size_t align)
{
    if ((size | align) > INT32_MAX)
        return NULL;
    uint32_t offset;
    bool was_held = yoke_tasks_hold();
    int result = yoke_arena_alloc(arena_of(heap), (uint32_t)size, (uint32_t)align, &offset);
    yoke_tasks_release(was_held);
    return result < 0 ? NULL : arena_of(heap)->memory + offset;
}

static void give(struct yoke_iheap *heap, void *block, size_t size)
{
    (void)size;
    uintptr_t offset = (uintptr_t)block - (uintptr_t)arena_of(heap)->memory;
    bool was_held = yoke_tasks_hold();
    if (offset > INT32_MAX || yoke_arena_free(arena_of(heap), (uint32_t)offset) < 0)
        yoke_bios_misuse("HeapMem_free", "the block is free already, or not from this heap");
    yoke_tasks_release(was_held);
}

static void count(struct yoke_iheap *heap, struct yoke_iheap_stats *stats)
{
    struct yoke_arena_stats found;
    bool was_held = yoke_tasks_hold();
    if (yoke_arena_stats(arena_of(heap), &found) == YOKE_OK)
        *stats = (struct yoke_iheap_stats){found.capacity, found.capacity - found.in_use, found.largest_free};
    yoke_tasks_release(was_held);
}

static bool construct(HeapMem_Struct *object, const HeapMem_Params *params, Error_Block *eb)
{
    static const struct yoke_iheap_functions functions = {.alloc = take, .free = give, .stats = count};
    params = params_or_default(params);
    SizeT granule =
        params->minBlockAlign > YOKE_ARENA_GRANULE_MIN ? params->minBlockAlign : YOKE_ARENA_GRANULE_MIN;
    SizeT skipped = -(UArg)params->buf % granule;
    if (granule & (granule - 1) || !params->buf || params->size > INT32_MAX ||
        params->size < skipped + granule)
        return REFUSE(eb,
                      "HeapMem needs a 'buf' of up to 2 GiB, and a 'minBlockAlign' that is a power of two");
    uint32_t size = (uint32_t)(params->size - skipped);
    struct yoke_arena *arena =
        Memory_alloc(NULL, sizeof *arena + yoke_arena_control_bytes(size, (uint32_t)granule), 0, eb);
    if (!arena)
        return false;
    yoke_arena_view(arena, arena + 1, (Char *)params->buf + skipped, size, (uint32_t)granule, false, false);
    yoke_arena_format(arena);
    *object = (HeapMem_Struct){.functions = &functions, .arena = arena};
    return true;
}

Void HeapMem_construct(HeapMem_Struct *object, const HeapMem_Params *params)
{
    REQUIRE_HANDLE(object);
    construct(object, params, NULL);
}

HeapMem_Handle HeapMem_create(const HeapMem_Params *params, Error_Block *eb)
{
    HeapMem_Handle heap = NEW_OBJECT(HeapMem, eb);
    return kept_if(heap && construct(heap, params, eb), heap);
}

Void HeapMem_destruct(HeapMem_Struct *object)
{
    REQUIRE_HANDLE(object);
    free(object->arena);
    object->arena = NULL;
}

DEFINE_DELETE(HeapMem)
