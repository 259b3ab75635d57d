/* What ListMP, GateMP and the heaps have in common: each is a native object and a record about it, which the
 * creator publishes under the object's name and address. */
#ifndef YOKE_COMPAT_TI_OBJECT_H
#define YOKE_COMPAT_TI_OBJECT_H

#include "compat/ti/listing.h"

#include <ti/ipc/GateMP.h>

#define YOKE_TI_BUCKETS 8

struct yoke_ti_record {
    yoke_handle handle;
    uint32_t creator; /* a processor */
    /* Heaps of blocks have these in place of `handle`. */
    uint32_t exact;
    uint32_t bucket_count;
    struct yoke_ti_bucket {
        yoke_pool pool;
        uint32_t size, alignment;
    } buckets[YOKE_TI_BUCKETS];
};

/* What all of these modules' handles point to. */
struct yoke_ti_object {
    struct yoke_iheap heap; /* first, for the cast to IHeap_Handle */
    const struct yoke_ti_class *class;
    struct yoke_ti_record record;
    struct yoke_ti_place place;
    GateMP_LocalProtect local_protect; /* of a gate */
    struct yoke_ti_object *gate;       /* of a list: its own handle */
    struct yoke_ti_object *given_gate; /* the same gate under the handle that the program knows, or NULL */
    bool created;
    struct yoke_ti_listing listing; /* empty unless `created` */
};

struct yoke_ti_class {
    const char *space;
    const struct yoke_iheap_functions *heap; /* or NULL */
    /* Makes the native objects and fills in the record. A native name lets a creator's next boot adopt them;
     * if it is taken, this runs again with NULL. All three functions leave nothing open when they fail, and
     * give native results. */
    int (*create)(struct yoke_ti_object *object, const char *native_name, const void *params);
    int (*open)(struct yoke_ti_object *object);
    void (*close)(struct yoke_ti_object *object);
};

/* `bytes` is the storage that it needs, which the class finds in `place`. Gives NULL on failure. */
void *yoke_ti_object_create(const struct yoke_ti_class *class, const char *name, UInt16 region, void *address,
                            size_t bytes, const void *params);

/* The rest take the address of a module's handle, and give a common status. */
Int yoke_ti_object_open(const struct yoke_ti_class *class, const char *name, void *handle);
Int yoke_ti_object_open_at(const struct yoke_ti_class *class, void *address, void *handle);
Int yoke_ti_object_open_record(const struct yoke_ti_class *class, const struct yoke_ti_record *record,
                               void *handle);
Int yoke_ti_object_delete(const struct yoke_ti_class *class, void *handle);
Int yoke_ti_object_close(const struct yoke_ti_class *class, void *handle);

/* Defines a module's four functions that differ only in their class. */
#define YOKE_TI_OBJECT_FUNCTIONS(Module, class)                      \
    Int Module##_open(String name, Module##_Handle *handle)          \
    {                                                                \
        return yoke_ti_object_open(&(class), name, handle);          \
    }                                                                \
    Int Module##_openByAddr(Ptr sharedAddr, Module##_Handle *handle) \
    {                                                                \
        return yoke_ti_object_open_at(&(class), sharedAddr, handle); \
    }                                                                \
    Int Module##_delete(Module##_Handle *handle)                     \
    {                                                                \
        return yoke_ti_object_delete(&(class), handle);              \
    }                                                                \
    Int Module##_close(Module##_Handle *handle)                      \
    {                                                                \
        return yoke_ti_object_close(&(class), handle);               \
    }

static inline struct yoke_ti_object *yoke_ti_object(void *handle)
{
    return handle;
}

/* The cache line of the region that an object would go in, or 0 if there is no such region. */
uint32_t yoke_ti_line(UInt16 region, void *address);

/* The room that sharedMemReq asks for: whole such lines, or 0 if there is no such region. */
UInt32 yoke_ti_whole_lines(UInt32 region, void *address, UInt32 bytes);

/* gate_mp.c */
extern const struct yoke_ti_class yoke_ti_gate_class;

/* Keeps out what the gate's local protection names and the native gate does not. */
uintptr_t yoke_ti_gate_protect(const struct yoke_ti_object *gate);
void yoke_ti_gate_unprotect(const struct yoke_ti_object *gate, uintptr_t key);

/* heap_mem_mp.c */
extern const struct yoke_iheap_functions yoke_ti_heap_functions;

/* block_heap.c, which is HeapBufMP and HeapMultiBufMP */
struct yoke_ti_block_plan {
    bool exact;
    uint32_t count;
    struct yoke_ti_blocks {
        size_t size, alignment;
        uint32_t count;
    } buckets[YOKE_TI_BUCKETS];
};

/* Rounds, sorts and merges the buckets. Returns the bytes that they need, or 0 if they are not valid. */
size_t yoke_ti_blocks_plan(struct yoke_ti_block_plan *plan, UInt16 region, void *address);
int yoke_ti_blocks_create(struct yoke_ti_object *object, const char *native_name, const void *plan);
int yoke_ti_blocks_open(struct yoke_ti_object *object);
void yoke_ti_blocks_close(struct yoke_ti_object *object);
extern const struct yoke_iheap_functions yoke_ti_blocks_functions;

/* common/heap.c: for any heap's handle, where NULL fails. */
void *yoke_ti_heap_alloc(void *heap, size_t size, size_t align);
void yoke_ti_heap_free(void *heap, void *block, size_t size);
void yoke_ti_heap_stats(void *heap, void *memory_stats);

/* Defines the four functions that every heap module has alike. */
#define YOKE_TI_HEAP_FUNCTIONS(Module)                                    \
    Void Module##_Params_init(Module##_Params *params)                    \
    {                                                                     \
        if (params)                                                       \
            *params = (Module##_Params){0};                               \
    }                                                                     \
    Void *Module##_alloc(Module##_Handle handle, SizeT size, SizeT align) \
    {                                                                     \
        return yoke_ti_heap_alloc(handle, size, align);                   \
    }                                                                     \
    Void Module##_free(Module##_Handle handle, Ptr block, SizeT size)     \
    {                                                                     \
        yoke_ti_heap_free(handle, block, size);                           \
    }                                                                     \
    Void Module##_getStats(Module##_Handle handle, Ptr stats)             \
    {                                                                     \
        yoke_ti_heap_stats(handle, stats);                                \
    }

/* Defines a heap of blocks, but for its extended statistics. `make_plan` fills a plan in from the module's
 * parameters, which may be NULL, and returns as yoke_ti_blocks_plan() does. */
#define YOKE_TI_BLOCK_HEAP(Module, make_plan)                                                             \
    static const struct yoke_ti_class class = {#Module, &yoke_ti_blocks_functions, yoke_ti_blocks_create, \
                                               yoke_ti_blocks_open, yoke_ti_blocks_close};                \
    YOKE_TI_OBJECT_FUNCTIONS(Module, class)                                                               \
    YOKE_TI_HEAP_FUNCTIONS(Module)                                                                        \
    SizeT Module##_sharedMemReq(const Module##_Params *params)                                            \
    {                                                                                                     \
        struct yoke_ti_block_plan plan;                                                                   \
        return (SizeT)make_plan(params, &plan);                                                           \
    }                                                                                                     \
    Module##_Handle Module##_create(const Module##_Params *params)                                        \
    {                                                                                                     \
        struct yoke_ti_block_plan plan;                                                                   \
        size_t bytes = make_plan(params, &plan);                                                          \
        return bytes ? yoke_ti_object_create(&class, params->name, params->regionId, params->sharedAddr,  \
                                             bytes, &plan)                                                \
                     : NULL;                                                                              \
    }

#endif
