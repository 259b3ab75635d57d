/* Allocation from any heap. A NULL heap is the C library's. */
#ifndef YOKE_TI_SYSLINK_UTILS_MEMORY_H
#define YOKE_TI_SYSLINK_UTILS_MEMORY_H

#include <string.h>
#include <ti/syslink/utils/IHeap.h>
#include <ti/yoke_side.h>

YOKE_TI_BEGIN

#define Memory_Q_BLOCKING 1

/* `align` is a power of two, or 0 for the default. They return NULL on failure, and ignore `eb`. */
Ptr Memory_alloc(IHeap_Handle heap, SizeT size, SizeT align, Ptr eb);
Ptr Memory_calloc(IHeap_Handle heap, SizeT size, SizeT align, Ptr eb);
Ptr Memory_valloc(IHeap_Handle heap, SizeT size, SizeT align, Char value, Ptr eb);

Void Memory_free(IHeap_Handle heap, Ptr block, SizeT size);
Void Memory_getStats(IHeap_Handle heap, Memory_Stats *stats);
Bool Memory_query(IHeap_Handle heap, Int quality);
SizeT Memory_getMaxDefaultTypeAlign(Void);

#define Memory_copy(to, from, size) memcpy(to, from, size)
#define Memory_set(bytes, value, size) memset(bytes, value, size)

YOKE_TI_END

#endif
