/* GateMP, ListMP and the heaps. */
#include "cases.h"

#if YOKE_TI_BIOS
#include <ti/ipc/HeapMultiBufMP.h>
#endif

/* A creates, B opens by name and C by address. */
#define SHARE(Module, handle, params)                                                 \
    do {                                                                              \
        (params).name = #Module;                                                      \
        (params).sharedAddr = scratch();                                              \
        CHECK(Module##_sharedMemReq(&(params)) > 0);                                  \
        CHECK_EQUAL(Module##_open(#Module, &(handle)), Module##_E_NOTFOUND);          \
        meet();                                                                       \
        if (role == A) {                                                              \
            (handle) = Module##_create(&(params));                                    \
            CHECK((handle) && !Module##_create(&(params)) && !Module##_create(NULL)); \
        }                                                                             \
        meet();                                                                       \
        if (role != A)                                                                \
            PASSES(role == B ? Module##_open(#Module, &(handle))                      \
                             : Module##_openByAddr(scratch(), &(handle)));            \
        meet();                                                                       \
    } while (0)

#define RELEASE(Module, handle)                                                     \
    do {                                                                            \
        meet();                                                                     \
        PASSES(role == A ? Module##_delete(&(handle)) : Module##_close(&(handle))); \
        CHECK_EQUAL(Module##_close(&(handle)), Module##_E_INVALIDARG);              \
    } while (0)

void gates_exclude(void)
{
    volatile UInt32 *counter = (UInt32 *)scratch() + 64;
    GateMP_Handle gate, private_gate = NULL;
    GateMP_Params params;
    GateMP_Params_init(&params);
    *counter = 0;
    SHARE(GateMP, gate, params);
    CHECK(GateMP_getLocalProtect(gate) == GateMP_LocalProtect_THREAD &&
          GateMP_getRemoteProtect(gate) == GateMP_RemoteProtect_SYSTEM);
    for (int round = 0; round < 20; round++) {
        GateMP_Handle used = round < 10 ? gate : GateMP_getDefaultRemote();
        if (round == 10)
            meet();
        IArg key = GateMP_enter(used);
        UInt32 seen = *counter;
        GateMP_leave(used, GateMP_enter(used));
        yoke_sleep_until(yoke_after_us(50));
        *counter = seen + 1;
        GateMP_leave(used, key);
    }
    if (role == A)
        private_gate = GateMP_create(&(GateMP_Params){.name = "private"});
    RELEASE(GateMP, gate);
    CHECK_EQUAL(*counter, 60);
    if (role != A)
        CHECK_EQUAL(GateMP_open("private", &gate), GateMP_E_FAIL);
    meet();
    if (role == A)
        PASSES(GateMP_delete(&private_gate));
}

void lists_link(void)
{
    ListMP_Elem *nodes = (ListMP_Elem *)scratch() + 64, outside;
    ListMP_Handle list;
    ListMP_Params params;
    ListMP_Params_init(&params);
    SHARE(ListMP, list, params);
    CHECK(ListMP_getGate(list) == GateMP_getDefaultRemote());
    if (role == C) {
        IArg key = GateMP_enter(ListMP_getGate(list));
        PASSES(ListMP_putTail(list, &nodes[3]));
        PASSES(ListMP_putHead(list, &nodes[1]));
        PASSES(ListMP_insert(list, &nodes[2], &nodes[3]));
        GateMP_leave(ListMP_getGate(list), key);
        CHECK_EQUAL(ListMP_putTail(list, &outside), ListMP_E_INVALIDARG);
    }
    meet();
    if (role == B) {
        CHECK(!ListMP_empty(list) && ListMP_next(list, NULL) == &nodes[1] && !ListMP_next(list, &nodes[3]));
        CHECK(ListMP_prev(list, &nodes[3]) == &nodes[2]);
        PASSES(ListMP_remove(list, &nodes[2]));
        CHECK(ListMP_getTail(list) == &nodes[3] && ListMP_getHead(list) == &nodes[1]);
        CHECK(ListMP_empty(list) && !ListMP_getHead(list));
        PASSES(ListMP_putTail(list, &nodes[0]));
    }
    meet();
    if (role == A) {
        PASSES(ListMP_delete(&list));
        nodes[0].next = nodes[0].prev = 1;
        list = ListMP_create(&params);
        CHECK(list && ListMP_empty(list));
        PASSES(ListMP_putTail(list, &nodes[1]));
    }
    meet();
    if (role == C)
        CHECK(ListMP_getHead(list) == &nodes[1] && ListMP_empty(list));
    RELEASE(ListMP, list);
}

#if YOKE_TI_BIOS
static void buckets(void)
{
    HeapMultiBufMP_Bucket entries[] = {{200, 1, 256}, {60, 1, 0}, {64, 1, 0}};
    HeapMultiBufMP_Params params;
    HeapMultiBufMP_Handle heap;
    HeapMultiBufMP_ExtendedStats stats;
    HeapMultiBufMP_Params_init(&params);
    params = (HeapMultiBufMP_Params){
        .name = "buckets", .numBuckets = 3, .bucketEntries = entries, .sharedAddr = scratch()};
    bool creates = MultiProc_self() == 1;
    if (creates)
        CHECK(HeapMultiBufMP_sharedMemReq(&params) && (heap = HeapMultiBufMP_create(&params)));
    meet();
    if (!creates) {
        PASSES(role == A ? HeapMultiBufMP_openByAddr(scratch(), &heap)
                         : HeapMultiBufMP_open("buckets", &heap));
        void *blocks[] = {HeapMultiBufMP_alloc(heap, 8, 0), HeapMultiBufMP_alloc(heap, 8, 0)};
        CHECK(blocks[0] && blocks[1] && !HeapMultiBufMP_alloc(heap, 8, 0));
        void *aligned = HeapMultiBufMP_alloc(heap, 8, 256);
        CHECK(aligned && (uintptr_t)aligned % 256 == 0);
        HeapMultiBufMP_free(heap, aligned, 8);
        Memory_Stats memory;
        HeapMultiBufMP_getStats(heap, &memory);
        HeapMultiBufMP_getExtendedStats(heap, &stats);
        CHECK(stats.numBuckets == 2 && stats.numAllocatedBlocks[0] == 2 && memory.largestFreeSize == 256);
        HeapMultiBufMP_free(heap, blocks[0], 8);
        HeapMultiBufMP_free(heap, blocks[1], 8);
    }
    meet();
    PASSES(creates ? HeapMultiBufMP_delete(&heap) : HeapMultiBufMP_close(&heap));
}
#else
static void buckets(void)
{
    meet();
    meet();
}
#endif

void block_heaps(void)
{
    HeapBufMP_Handle heap;
    HeapBufMP_Params params;
    HeapBufMP_Params_init(&params);
    params.blockSize = 100;
    params.numBlocks = 4;
    SHARE(HeapBufMP, heap, params);
    CHECK(!HeapBufMP_alloc(heap, 129, 0) && !HeapBufMP_alloc(heap, 8, 128));
    Ptr blocks[4];
    for (int i = 0; i < 4; i++)
        blocks[i] = SharedRegion_getPtr(
            share(B, SharedRegion_getSRPtr(role == B ? HeapBufMP_alloc(heap, 128, 0) : NULL, 1)));
    CHECK(blocks[3] && !HeapBufMP_alloc(heap, 1, 0));
    meet();
    for (int i = 0; role == C && i < 4; i++)
        HeapBufMP_free(heap, blocks[i], 128);
    meet();
    Memory_Stats stats;
    HeapBufMP_ExtendedStats extended;
    HeapBufMP_getStats(heap, &stats);
    HeapBufMP_getExtendedStats(heap, &extended);
    CHECK(stats.totalFreeSize == 512 && extended.maxAllocatedBlocks == 4 && extended.numAllocatedBlocks == 0);
    RELEASE(HeapBufMP, heap);
    meet();
    buckets();
}

static void late_region(void)
{
    SharedRegion_Entry entry;
    PASSES(SharedRegion_getEntry(3, &entry));
    SharedRegion_Entry configured = entry;
    CHECK(!entry.isValid && entry.len == 65536 &&
          SharedRegion_getId(entry.base) == SharedRegion_INVALIDREGIONID);
    entry.isValid = entry.createHeap = TRUE;
    entry.ownerProcId = ID(A);
    if (role != A)
        CHECK_EQUAL(SharedRegion_setEntry(3, &entry), SharedRegion_E_FAIL);
    meet();
    AWAIT(SharedRegion_setEntry(3, &entry) == SharedRegion_S_SUCCESS);
    HeapBufMP_Handle heap =
        HeapBufMP_create(&(HeapBufMP_Params){.regionId = 3, .blockSize = 64, .numBlocks = 2, .exact = TRUE});
    Ptr block = HeapBufMP_alloc(heap, 64, 0);
    CHECK(SharedRegion_getId(block) == 3 && !HeapBufMP_alloc(heap, 63, 0));
    HeapBufMP_free(heap, block, 64);
    PASSES(HeapBufMP_delete(&heap));
    meet();
    PASSES(SharedRegion_clearEntry(3));
    PASSES(SharedRegion_setEntry(3, &configured));
}

void heaps_in_a_late_region(void)
{
    HeapMemMP_Handle heap;
    HeapMemMP_Params params;
    HeapMemMP_Params_init(&params);
    params.sharedBufSize = 4096;
    SHARE(HeapMemMP, heap, params);
    CHECK(!HeapMemMP_alloc(heap, 0, 0) && !HeapMemMP_alloc(heap, 8, 3));
    HeapMemMP_free(heap, HeapMemMP_alloc(heap, 100, 256), 100);
    meet();
    if (role == B)
        CHECK(HeapMemMP_alloc(heap, 4096, 0) && !HeapMemMP_alloc(heap, 1, 0));
    meet();
    if (role == C)
        HeapMemMP_restore(heap);
    meet();
    Memory_Stats stats;
    HeapMemMP_ExtendedStats extended;
    HeapMemMP_getStats(heap, &stats);
    HeapMemMP_getExtendedStats(heap, &extended);
    CHECK(stats.largestFreeSize == 4096 && extended.buf == scratch() && extended.size == 4096);
    RELEASE(HeapMemMP, heap);
    late_region();
}
