/* The heaps that a core's `bios:` key registers with MessageQ before main(). */
#include "compat/ti/ti.h"

#include <stdio.h>
#include <stdlib.h>
#include <ti/ipc/HeapBufMP.h>
#include <ti/ipc/MessageQ.h>
#include <ti/ipc/SharedRegion.h>
#include <xdc/cfg/yoke_configuration.h>

static Ptr make_heap(const struct yoke_bios_message_heap *wanted)
{
    HeapBufMP_Params params = {.regionId = wanted->region,
                               .blockSize = wanted->block_size,
                               .numBlocks = wanted->blocks,
                               .align = wanted->align};
    return wanted->block_size ? (Ptr)HeapBufMP_create(&params) : SharedRegion_getHeap(wanted->region);
}

Void yoke_bios_start_ipc(Void)
{
    for (UInt i = 0; i < yoke_bios_configuration.message_heap_count; i++) {
        const struct yoke_bios_message_heap *wanted = &yoke_bios_configuration.message_heaps[i];
        Ptr heap = make_heap(wanted);
        if (!heap || MessageQ_registerHeap(heap, wanted->id) < 0) {
            printf("yoke: cannot set up message heap %u: its id must be below 8, and region %u needs a heap "
                   "with room\n",
                   (unsigned)wanted->id, (unsigned)wanted->region);
            exit(EXIT_FAILURE);
        }
        if (wanted->handle)
            *wanted->handle = heap;
    }
}
