/* What an IHeap_Handle points to. This header and iheap.c use no vendor type, because SysLink's Linux side
 * has the same calls with other types and is built on them too. */
#ifndef YOKE_BIOS_IHEAP_H
#define YOKE_BIOS_IHEAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The first member of every heap's object, so that a cast makes its handle an IHeap_Handle. */
struct yoke_iheap {
    const struct yoke_iheap_functions *functions;
};

struct yoke_iheap_stats {
    size_t total, free, largest_free;
};

struct yoke_iheap_functions {
    /* `align` is 0 or a power of two. NULL on failure. */
    void *(*alloc)(struct yoke_iheap *heap, size_t size, size_t align);
    void (*free)(struct yoke_iheap *heap, void *block, size_t size);
    void (*stats)(struct yoke_iheap *heap, struct yoke_iheap_stats *stats);
    bool blocking; /* whether alloc and free may wait for a gate */
    /* Optional: allocates a native message, which Yoke tracks, instead of a raw block. */
    void *(*alloc_message)(struct yoke_iheap *heap, size_t size);
    /* Optional: a native pool from which alloc_message takes all its blocks, on the pool's own terms, or 0.
     */
    uint32_t (*pool)(struct yoke_iheap *heap);
};

/* For all of these, a NULL heap is the C library's. */
void *yoke_iheap_alloc(struct yoke_iheap *heap, size_t size, size_t align);
void yoke_iheap_free(struct yoke_iheap *heap, void *block, size_t size);
struct yoke_iheap_stats yoke_iheap_stats(struct yoke_iheap *heap);
bool yoke_iheap_is_blocking(const struct yoke_iheap *heap);

#endif
