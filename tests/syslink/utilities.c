/* What a host does on its own: the private start-up calls, heaps through IHeap, and Trace. It prints the
 * traces that the environment asks for, and what SL_PARAMS has set. */
#define SYSLINK_TRACE_ENABLE
#define SYSLINK_BUILD_DEBUG
#include <ti/syslink/Std.h>

#include <ti/ipc/ListMP.h>
#include <ti/ipc/MessageQ.h>
#include <ti/syslink/IpcHost.h>
#include <ti/syslink/SysLink.h>
#include <ti/syslink/inc/_GateMP.h>
#include <ti/syslink/inc/_HeapBufMP.h>
#include <ti/syslink/inc/_HeapMemMP.h>
#include <ti/syslink/inc/_Ipc.h>
#include <ti/syslink/inc/_ListMP.h>
#include <ti/syslink/inc/_MultiProc.h>
#include <ti/syslink/inc/_Notify.h>
#include <ti/syslink/inc/_RingIO.h>
#include <ti/syslink/inc/_SharedRegion.h>
#include <ti/syslink/utils/List.h>
#include <ti/syslink/utils/Memory.h>
#include <ti/syslink/utils/MemoryOS.h>
#include <ti/syslink/utils/String.h>

#include "request.h"

#define IS_SET_UP() (MultiProc_self() != MultiProc_INVALIDID)
#define COUNTS(set_up, destroy)                \
    do {                                       \
        CHECK((set_up) == 0);                  \
        CHECK((set_up) == 1);                  \
        CHECK((destroy) >= 0 && IS_SET_UP());  \
        CHECK((destroy) == 0 && !IS_SET_UP()); \
    } while (0)
#define STARTS_UP(Module, condition)                         \
    do {                                                     \
        Module##_Config config;                              \
        Module##_getConfig(&config);                         \
        COUNTS(Module##_setup(&config), Module##_destroy()); \
        CHECK(Module##_setup(NULL) == 0);                    \
        Module##_getConfig(&config);                         \
        CHECK((condition) && Module##_destroy() == 0);       \
    } while (0)

static void modules_start_up(void)
{
    STARTS_UP(Ipc, config.numProcessors == 2);
    STARTS_UP(MultiProc, config.numProcessors == 2 && config.id == 0);
    STARTS_UP(SharedRegion, config.numEntries == 4 && config.translate);
    STARTS_UP(Notify, config.numEvents == 32 && config.reservedEvents == 5);
    STARTS_UP(ListMP, config.maxNameLen == 32);
    STARTS_UP(HeapBufMP, config.maxNameLen == 32);
    STARTS_UP(HeapMemMP, config.maxNameLen == 32);
    STARTS_UP(RingIO, config.maxNameLen == 32);
    COUNTS(GateMP_setup(), GateMP_destroy());
    COUNTS(MemoryOS_setup(), MemoryOS_destroy());
    CHECK(Ipc_destroy() == Ipc_E_INVALIDSTATE);
}

static void any_heap_serves(void)
{
    IHeap_Handle heap = SharedRegion_getHeap(0);
    Memory_Stats before, after;
    IHeap_getStats(heap, &before);
    Ptr block = IHeap_alloc(heap, 512, 256);
    CHECK(SharedRegion_getId(block) == 0 && (uintptr_t)block % 256 == 0);
    IHeap_getStats(heap, &after);
    CHECK(after.totalFreeSize == before.totalFreeSize - 512);
    IHeap_free(heap, block, 512);
    IHeap_getStats(heap, &after);
    CHECK(after.totalFreeSize == before.totalFreeSize);
    CHECK(IHeap_isBlocking(heap) && Memory_query(heap, Memory_Q_BLOCKING));

    char *text = Memory_calloc(NULL, 8, 0, NULL);
    CHECK((uintptr_t)text % Memory_getMaxDefaultTypeAlign() == 0);
    CHECK(String_len(String_ncpy(text, "abc", 7)) == 3 && String_ncmp(text, "abx", 2) == 0);
    CHECK(String_cmp(String_cat(String_cpy(text, "de"), "f"), "def") == 0);
    CHECK(Memory_set(text, 'x', 2) == text && String_cmp(text, "xxf") == 0);
    CHECK(Memory_copy(text + 1, "yz", 2) == text + 1 && String_cmp(text, "xyz") == 0);
    Memory_free(NULL, text, 8);
}

/* The system has two regions, as TI's examples do. */
static void links_are_srptrs(void)
{
    ListMP_Handle list = ListMP_create(&(ListMP_Params){0});
    ListMP_Elem *nodes = IHeap_alloc(SharedRegion_getHeap(1), 2 * sizeof *nodes, 0);
    CHECK(ListMP_putTail(list, &nodes[0]) == 0 && ListMP_putTail(list, &nodes[1]) == 0);
    CHECK(SharedRegion_getPtr(nodes[0].next) == &nodes[1] && ListMP_delete(&list) == 0);
    IHeap_free(SharedRegion_getHeap(1), nodes, 2 * sizeof *nodes);
}

static void lists_lie_in_place(void)
{
    List_Params params;
    List_Object list;
    List_Elem node;
    List_Params_init(&params);
    List_construct(&list, &params);
    List_elemClear(&node);
    CHECK(node.next == &node && node.prev == &node && List_empty(&list));
    List_enqueue(&list, &node);
    CHECK(List_dequeue(&list) == &node);
    List_destruct(&list);
}

int main(void)
{
    modules_start_up();
    SysLink_setup();
    any_heap_serves();
    links_are_srptrs();
    lists_lie_in_place();
    CHECK(IPC_BUFFER_ALIGN(130, 24) == 144 && IPC_BUFFER_ALIGN(128, 128) == 128);
    UInt8 id = 0;
    CHECK(Ipc_runtimeId(&id) == Ipc_S_SUCCESS && id > 0);
    SharedRegion_Entry entry;
    SharedRegion_entryInit(&entry);
    CHECK(!entry.base && !entry.isValid && entry.cacheEnable && entry.cacheLineSize == 128 &&
          entry.createHeap);

    GT_0trace(curTrace, GT_ENTER, "main");
    GT_1trace(curTrace, GT_1CLASS, "class %d", 1);
    GT_2trace(curTrace, GT_3CLASS, "%s %d", "class", 3);
    GT_setFailureReason(curTrace, GT_4CLASS, "main", -2, "why");
    GT_assert(curTrace, id > 0);
    Osal_printf("cached %d\n", SharedRegion_isCacheEnabled(0));
    SysLink_destroy();
    return 0;
}
