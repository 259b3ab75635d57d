/* Blocks of one size in a buffer of the program's, for this core alone. */
#ifndef ti_sysbios_heaps_HeapBuf__include
#define ti_sysbios_heaps_HeapBuf__include

#include <xdc/runtime/Assert.h>
#include <xdc/runtime/IHeap.h>

YOKE_XDC_BEGIN

typedef struct HeapBuf_Params {
    YOKE_XDC_INSTANCE;
    SizeT align;
    UInt numBlocks;
    SizeT blockSize; /* rounded up to the alignment */
    Memory_Size bufSize;
    Ptr buf;
} HeapBuf_Params;

typedef struct HeapBuf_Object {
    const struct yoke_iheap_functions *functions;
    Ptr first_free;
    SizeT block_size, align;
    UInt blocks, free_blocks;
} HeapBuf_Object, HeapBuf_Struct, *HeapBuf_Handle;

Void HeapBuf_Params_init(HeapBuf_Params *params);
HeapBuf_Handle HeapBuf_create(const HeapBuf_Params *params, Error_Block *eb);
Void HeapBuf_construct(HeapBuf_Struct *object, const HeapBuf_Params *params, Error_Block *eb);
Void HeapBuf_delete(HeapBuf_Handle *handle);
Void HeapBuf_destruct(HeapBuf_Struct *object);
#define HeapBuf_handle(object) ((HeapBuf_Handle)(object))
#define HeapBuf_struct(handle) ((HeapBuf_Struct *)(handle))

#define HeapBuf_Handle_upCast(heap) ((IHeap_Handle)(heap))
#define HeapBuf_alloc(heap, size, align, eb) Memory_alloc((IHeap_Handle)(heap), size, align, eb)
#define HeapBuf_free(heap, block, size) Memory_free((IHeap_Handle)(heap), block, size)
#define HeapBuf_getStats(heap, stats) Memory_getStats((IHeap_Handle)(heap), stats)
#define HeapBuf_getBlockSize(heap) ((heap)->block_size)

YOKE_XDC_END

#endif
