/* Blocks of any size in a buffer of the program's, for this core alone. */
#ifndef ti_sysbios_heaps_HeapMem__include
#define ti_sysbios_heaps_HeapMem__include

#include <xdc/runtime/Assert.h>
#include <xdc/runtime/IHeap.h>

YOKE_XDC_BEGIN

typedef struct HeapMem_Params {
    YOKE_XDC_INSTANCE;
    SizeT minBlockAlign;
    Memory_Size size;
    Ptr buf;
} HeapMem_Params;

typedef struct HeapMem_Object {
    const struct yoke_iheap_functions *functions;
    struct yoke_arena *arena; /* with its control state, from the default heap */
} HeapMem_Object, HeapMem_Struct, *HeapMem_Handle;

Void HeapMem_Params_init(HeapMem_Params *params);
HeapMem_Handle HeapMem_create(const HeapMem_Params *params, Error_Block *eb);
Void HeapMem_construct(HeapMem_Struct *object, const HeapMem_Params *params);
Void HeapMem_delete(HeapMem_Handle *handle);
Void HeapMem_destruct(HeapMem_Struct *object);
#define HeapMem_handle(object) ((HeapMem_Handle)(object))
#define HeapMem_struct(handle) ((HeapMem_Struct *)(handle))

#define HeapMem_Handle_upCast(heap) ((IHeap_Handle)(heap))
#define HeapMem_alloc(heap, size, align, eb) Memory_alloc((IHeap_Handle)(heap), size, align, eb)
#define HeapMem_free(heap, block, size) Memory_free((IHeap_Handle)(heap), block, size)
#define HeapMem_getStats(heap, stats) Memory_getStats((IHeap_Handle)(heap), stats)

YOKE_XDC_END

#endif
