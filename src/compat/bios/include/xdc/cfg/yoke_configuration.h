/* What `yoke cc --core` defines from a core's `bios:` key, and the library reads. Not for programs. */
#ifndef YOKE_BIOS_CONFIGURATION_H
#define YOKE_BIOS_CONFIGURATION_H

#include <xdc/runtime/IHeap.h>

YOKE_XDC_BEGIN

enum yoke_bios_proc_sync {
    YOKE_BIOS_SYNC_PAIR, /* the default */
    YOKE_BIOS_SYNC_ALL,
    YOKE_BIOS_SYNC_NONE,
};

/* A heap to register with MessageQ. */
struct yoke_bios_message_heap {
    UInt16 id;
    UInt16 region;     /* the heap is this region's, if `block_size` is 0 */
    UInt32 block_size; /* otherwise it is this core's own, with blocks taken from the region */
    UInt32 blocks;
    UInt32 align;         /* 0 for the default */
    IHeap_Handle *handle; /* where the program expects the heap's handle, or NULL */
};

struct yoke_bios_configuration {
    enum yoke_bios_proc_sync proc_sync;
    UInt message_heap_count;
    const struct yoke_bios_message_heap *message_heaps;
};

/* A program that was linked without --core gets the defaults. */
extern const struct yoke_bios_configuration yoke_bios_configuration;

/* The IPC modules define this. If the configuration has message heaps, it runs before main(), after the
 * static semaphores and tasks have been made. */
Void yoke_bios_start_ipc(Void);

YOKE_XDC_END

#endif
