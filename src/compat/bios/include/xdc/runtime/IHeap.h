/* Any heap's handle, after a cast. */
#ifndef xdc_runtime_IHeap__include
#define xdc_runtime_IHeap__include

#include <xdc/runtime/Memory.h>

#define IHeap_alloc(heap, size, align, eb) Memory_alloc(heap, size, align, eb)
#define IHeap_free(heap, block, size) Memory_free(heap, block, size)
#define IHeap_getStats(heap, stats) Memory_getStats(heap, stats)
#define IHeap_isBlocking(heap) Memory_query(heap, Memory_Q_BLOCKING)

#endif
