/* Allocation from any heap. A NULL heap is the C library's. */
#ifndef xdc_runtime_Memory__include
#define xdc_runtime_Memory__include

#include <xdc/runtime/Error.h>

YOKE_XDC_BEGIN

#define Memory_Q_BLOCKING 1
#define Memory_defaultHeapInstance ((IHeap_Handle)NULL)

typedef struct yoke_iheap *IHeap_Handle, *xdc_runtime_IHeap_Handle;
typedef UArg Memory_Size;

typedef struct Memory_Stats {
    Memory_Size totalSize;
    Memory_Size totalFreeSize;
    Memory_Size largestFreeSize;
} Memory_Stats;

/* `align` is a power of two, or 0 for the default. On failure they raise Error_E_memory and return NULL. */
Ptr Memory_alloc(IHeap_Handle heap, SizeT size, SizeT align, Error_Block *eb);
Ptr Memory_calloc(IHeap_Handle heap, SizeT size, SizeT align, Error_Block *eb);
Ptr Memory_valloc(IHeap_Handle heap, SizeT size, SizeT align, Char value, Error_Block *eb);

Void Memory_free(IHeap_Handle heap, Ptr block, SizeT size);
Void Memory_getStats(IHeap_Handle heap, Memory_Stats *stats);
Bool Memory_query(IHeap_Handle heap, Int quality);
SizeT Memory_getMaxDefaultTypeAlign(Void);

YOKE_XDC_END

#include <xdc/runtime/IHeap.h>

#endif
