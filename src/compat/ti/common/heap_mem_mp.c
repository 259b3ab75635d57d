/* A HeapMemMP is a native heap. */
#include "compat/ti/object.h"

#include <ti/ipc/HeapMemMP.h>

static yoke_heap native(void *heap)
{
    return heap ? yoke_ti_object(heap)->record.handle : YOKE_NO_HANDLE;
}

static void *alloc_block(struct yoke_iheap *heap, size_t size, size_t align)
{
    void *block = NULL;
    if (size)
        yoke_heap_alloc(native(heap), size, align, &block);
    return block;
}

static void *alloc_message(struct yoke_iheap *heap, size_t size)
{
    void *message;
    yoke_heap_alloc_message(native(heap), size, &message);
    return message;
}

static void free_block(struct yoke_iheap *heap, void *block, size_t size)
{
    (void)size;
    if (yoke_heap_free(native(heap), block) == YOKE_ERROR_FOREIGN)
        yoke_message_free(block);
}

static void describe(struct yoke_iheap *heap, struct yoke_iheap_stats *stats)
{
    yoke_heap_stats found;
    if (yoke_heap_describe(native(heap), &found) == YOKE_OK)
        *stats = (struct yoke_iheap_stats){found.capacity, found.capacity - found.in_use, found.largest_free};
}

const struct yoke_iheap_functions yoke_ti_heap_functions = {.alloc = alloc_block,
                                                            .free = free_block,
                                                            .stats = describe,
                                                            .blocking = true,
                                                            .alloc_message = alloc_message};

static int create_heap(struct yoke_ti_object *heap, const char *name, const void *argument)
{
    const HeapMemMP_Params *params = argument;
    yoke_heap_config config = {.size = (uint32_t)params->sharedBufSize,
                               .region = heap->place.region,
                               .memory = heap->place.memory,
                               .gate = params->gate ? yoke_ti_object(params->gate)->record.handle
                                                    : YOKE_NO_HANDLE};
    return yoke_heap_create_with(name, &config, &heap->record.handle);
}

static int open_heap(struct yoke_ti_object *heap)
{
    return yoke_heap_open_handle(native(heap));
}

static void close_heap(struct yoke_ti_object *heap)
{
    yoke_heap_close(native(heap));
}

static const struct yoke_ti_class class = {"HeapMemMP", &yoke_ti_heap_functions, create_heap, open_heap,
                                           close_heap};
YOKE_TI_OBJECT_FUNCTIONS(HeapMemMP, class)
YOKE_TI_HEAP_FUNCTIONS(HeapMemMP)

SizeT HeapMemMP_sharedMemReq(const HeapMemMP_Params *params)
{
    if (!params || params->sharedBufSize > INT32_MAX)
        return 0;
    return yoke_ti_whole_lines(params->regionId, params->sharedAddr, (UInt32)params->sharedBufSize);
}

HeapMemMP_Handle HeapMemMP_create(const HeapMemMP_Params *params)
{
    if (!HeapMemMP_sharedMemReq(params))
        return NULL;
    return yoke_ti_object_create(&class, params->name, params->regionId, params->sharedAddr,
                                 params->sharedBufSize, params);
}

Void HeapMemMP_getExtendedStats(HeapMemMP_Handle handle, HeapMemMP_ExtendedStats *stats)
{
    yoke_heap_stats found = {0};
    yoke_heap_describe(native(handle), &found);
    if (stats)
        *stats = (HeapMemMP_ExtendedStats){found.memory, found.capacity};
}

Void HeapMemMP_restore(HeapMemMP_Handle handle)
{
    yoke_heap_reset(native(handle));
}
