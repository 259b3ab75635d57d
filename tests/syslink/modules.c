/* Set-up, the tables and the utilities. The first case must run before any other. */
#include "calls.h"

#if !YOKE_TI_BIOS
#include <stdlib.h>
#include <ti/syslink/IpcHost.h>
#include <ti/syslink/inc/_MessageQ.h>
#include <ti/syslink/inc/_MultiProc.h>
#include <ti/syslink/inc/_NameServer.h>
#include <ti/syslink/utils/Gate.h>
#include <ti/syslink/utils/OsalSemaphore.h>
#include <ti/syslink/utils/String.h>

static void attach(void)
{
    CHECK_EQUAL(MessageQ_registerHeap(NULL, 0), MessageQ_E_INVALIDSTATE);
    CHECK_EQUAL(MultiProc_self(), MultiProc_INVALIDID);
    SysLink_params = "ProcMgr.proc[ONE].mmuEnable=FALSE;SharedRegion.entry[1].cacheEnable=TRUE;";
    SysLink_setup();
    CHECK(SharedRegion_isCacheEnabled(1));
    meet();
    for (UInt16 slave = 1; slave <= 2; slave++) {
        PASSES(Ipc_control(slave, Ipc_CONTROLCMD_LOADCALLBACK, NULL));
        PASSES(Ipc_control(slave, Ipc_CONTROLCMD_STARTCALLBACK, NULL));
    }
    Ipc_Terminate terminate = {Ipc_TERMINATEPOLICY_STOP};
    CHECK_EQUAL(Ipc_control(1, Ipc_CONTROLCMD_SETTERMINATEPOLICY, &terminate), Ipc_E_INVALIDSTATE);
    CHECK_EQUAL(Ipc_control(1, 5, NULL), Ipc_E_INVALIDARG);
    CHECK_EQUAL(Ipc_control(3, Ipc_CONTROLCMD_LOADCALLBACK, NULL), Ipc_E_INVALIDARG);
    meet();
}

static void utilities_of_this_side(void)
{
    MultiProc_Config processors;
    MessageQ_Config queues;
    MultiProc_getConfig(&processors);
    MessageQ_getConfig(&queues);
    CHECK(String_cmp(processors.nameList[2], "TWO") == 0 && queues.numHeaps == 8);
    CHECK_EQUAL(MessageQ_setup(&queues), MessageQ_S_ALREADYSETUP);
    CHECK_OK(NameServer_setup());
    CHECK_OK(NameServer_destroy());
    CHECK_OK(MessageQ_destroy());

    OsalSemaphore_Handle semaphore = OsalSemaphore_create(OsalSemaphore_Type_Counting);
    PASSES(OsalSemaphore_post(semaphore) | OsalSemaphore_post(semaphore));
    PASSES(OsalSemaphore_pend(semaphore, 0) | OsalSemaphore_pend(semaphore, OSALSEMAPHORE_WAIT_FOREVER));
    PASSES(OsalSemaphore_delete(&semaphore));
    CHECK(OsalSemaphore_post(semaphore) < 0);
    IArg outer = Gate_enterSystem();
    Gate_leaveSystem(Gate_enterSystem());
    Gate_leaveSystem(outer);
    CHECK_EQUAL(Cache_setMode(Cache_Type_ALL, Cache_Mode_BYPASS), Cache_Mode_NORMAL);
    GT_setTrace(GT_2CLASS, GT_TraceType_User);
    CHECK_EQUAL(GT_setTrace(0, GT_TraceType_User), GT_2CLASS);
}
#else
static void attach(void)
{
    UInt16 other = (UInt16)(3 - MultiProc_self());
    CHECK_EQUAL(Ipc_start(), Ipc_E_NOTREADY);
    CHECK_EQUAL(Ipc_attach(0), Ipc_E_FAIL);
    CHECK_EQUAL(Notify_sendEvent(other, 0, 7, 0, TRUE), Notify_E_NOTINITIALIZED);
    meet();
    AWAIT(Ipc_start() == Ipc_S_SUCCESS);
    CHECK_EQUAL(Ipc_start(), Ipc_S_ALREADYSETUP);
    CHECK_EQUAL(Ipc_attach(other), Ipc_E_FAIL);
    AWAIT(Ipc_attach(0) == Ipc_S_SUCCESS);
    AWAIT(Ipc_attach(other) == Ipc_S_SUCCESS);
    CHECK_EQUAL(Ipc_attach(other), Ipc_S_ALREADYSETUP);
    CHECK_EQUAL(Ipc_detach(other), Ipc_S_BUSY);
    CHECK_EQUAL(Ipc_detach(0), Ipc_E_FAIL);
    if (other == 2)
        CHECK_EQUAL(Ipc_detach(other), Ipc_E_NOTREADY);
    meet();
    AWAIT(Ipc_detach(other) == Ipc_S_SUCCESS);
    CHECK(!Ipc_isAttached(other));
    AWAIT(Ipc_attach(other) == Ipc_S_SUCCESS);
}

static void utilities_of_this_side(void)
{
    CHECK(MultiProc_getNumProcsInCluster() == 3 && MultiProc_getBaseIdOfCluster() == 0);
    CHECK(MultiProc_getClusterProcList()[2] == 2 && MultiProc_setBaseIdOfCluster(1) == MultiProc_E_FAIL);
}
#endif

static void processors_attach(void)
{
    if (core_of(A) == 0)
        attach();
    CHECK(Ipc_isAttached(ID(A)) == (role != A) && MultiProc_self() == ID(role));
    CHECK(MultiProc_getId("TWO") == 2 && MultiProc_getId("two") == MultiProc_INVALIDID);
    CHECK(strcmp(MultiProc_getName(1), "ONE") == 0 && !MultiProc_getName(3));
    CHECK(MultiProc_getNumProcessors() == 3 && MultiProc_setLocalId(1) == MultiProc_E_FAIL);

    char blob[600];
    memset(blob, role, sizeof blob);
    if (role == A)
        PASSES(Ipc_writeConfig(ID(B), 9, blob, sizeof blob));
    meet();
    if (role != A) {
        CHECK_EQUAL(Ipc_readConfig(ID(A), 9, blob, 599), Ipc_E_FAIL);
        CHECK_EQUAL(Ipc_readConfig(ID(A), 9, blob, sizeof blob), role == B ? 0 : Ipc_E_FAIL);
        CHECK_EQUAL(blob[599], role == B ? A : C);
    }
    meet();
    if (role == A)
        PASSES(Ipc_writeConfig(ID(B), 9, NULL, sizeof blob));
    meet();
    if (role == B)
        CHECK_EQUAL(Ipc_readConfig(ID(A), 9, blob, sizeof blob), Ipc_E_FAIL);
}

static void regions_translate(void)
{
    SharedRegion_Entry entry;
    PASSES(SharedRegion_getEntry(1, &entry));
    char *base = entry.base;
    CHECK(SharedRegion_getSRPtr(base + 0x80, 1) == 0x40000080 &&
          SharedRegion_getPtr(0x40000080) == base + 0x80);
    CHECK(SharedRegion_getSRPtr(base, 0) == SharedRegion_invalidSRPtr() && !SharedRegion_getPtr(~0u));
    CHECK(SharedRegion_getId(base) == 1 && SharedRegion_getId(&entry) == SharedRegion_INVALIDREGIONID);
    CHECK(SharedRegion_getIdByName("CACHED") == 2 && SharedRegion_getNumRegions() == 4);
    CHECK(SharedRegion_getCacheLineSize(2) == 128 && SharedRegion_isCacheEnabled(2));
    CHECK(SharedRegion_translateEnabled() && !SharedRegion_getHeap(1) && !SharedRegion_getHeap(9));
    CHECK_EQUAL(SharedRegion_setEntry(1, &entry), SharedRegion_E_ALREADYEXISTS);
    CHECK_EQUAL(SharedRegion_setEntry(3, &entry), SharedRegion_E_FAIL);
    CHECK_EQUAL(SharedRegion_getEntry(4, &entry), SharedRegion_E_INVALIDARG);
    CHECK(SharedRegion_getEntryPtr(1)->base == base && !SharedRegion_getEntryPtr(4));

    char *block = role == A ? Memory_valloc(SharedRegion_getHeap(2), 200, 0, 7, NULL) : NULL;
    Cache_wbInv(block, 200, Cache_Type_ALL, TRUE);
    block = SharedRegion_getPtr(share(A, SharedRegion_getSRPtr(block, 2)));
    if (role == B) {
        Cache_inv(block, 200, Cache_Type_ALL, TRUE);
        CHECK_EQUAL(block[199], 7);
        Memory_free(SharedRegion_getHeap(2), block, 200);
    }
    meet();
    Memory_Stats stats;
    Memory_getStats(SharedRegion_getHeap(2), &stats);
    CHECK_EQUAL(stats.totalFreeSize, 256 * 1024);
}

/* A range may run past the region, as it may on a chip. Only a slave can write back everything. */
static void write_back(char *block, int way)
{
#if YOKE_TI_BIOS
    if (way == 2) {
        Cache_wbAll();
        return;
    }
#endif
    Cache_wb(block, way == 1 ? 256 * 1024 + 1 : 128, Cache_Type_ALL, FALSE);
    Cache_wait();
}

static void write_backs_publish(void)
{
    char *block = role == A ? Memory_alloc(SharedRegion_getHeap(2), 128, 0, NULL) : NULL;
    block = SharedRegion_getPtr(share(A, SharedRegion_getSRPtr(block, 2)));
    for (int way = 0; way < 3; way++) {
        TURN (A) {
            fill_pattern(block, 128, (uint32_t)way);
            write_back(block, way);
        }
        TURN (B) {
            Cache_inv(block, 128, Cache_Type_ALL, TRUE);
            CHECK(has_pattern(block, 128, (uint32_t)way));
        }
    }
    TURN (A)
        Memory_free(SharedRegion_getHeap(2), block, 128);
}

static void names_are_per_processor(void)
{
    NameServer_Params params;
    NameServer_Params_init(&params);
    params.maxRuntimeEntries = 3;
    NameServer_Handle table = NameServer_create("table", &params);
    CHECK(table && NameServer_getHandle("table") == table && !NameServer_create("table", &params));
    Ptr entry = NameServer_addUInt32(table, "role", (UInt32)role);
    CHECK(entry && !NameServer_addUInt32(table, "role", 9) && !NameServer_add(table, "wide", &params, 5));
    CHECK(!NameServer_addUInt32(table, "seventeen letters", 1));
    if (role == A)
        CHECK(NameServer_addUInt32(table, "ab", 2) && NameServer_add(table, "abc", "xyz", 4) &&
              !NameServer_addUInt32(table, "full", 0));
    meet();
    UInt32 value, size = 8;
    char text[8];
    PASSES(NameServer_getUInt32(table, "role", &value, (UInt16[]){ID(C), MultiProc_INVALIDID}));
    CHECK_EQUAL(value, C);
    PASSES(NameServer_getLocalUInt32(table, "role", &value));
    CHECK_EQUAL(value, role);
    PASSES(NameServer_get(table, "abc", text, &size, NULL));
    CHECK(size == 4 && strcmp(text, "xyz") == 0);
    CHECK_EQUAL(NameServer_getLocal(table, "abc", text, &size), role == A ? 0 : NameServer_E_NOTFOUND);
    CHECK_EQUAL(NameServer_match(table, "abx", &value), role == A ? 2 : 0);
    meet();
    PASSES(NameServer_removeEntry(table, entry));
    CHECK_EQUAL(NameServer_remove(table, "ab") < 0, role != A);
    PASSES(NameServer_delete(&table));
    CHECK_EQUAL(NameServer_delete(&table), NameServer_E_INVALIDARG);
}

static void name_tables_grow(void)
{
    enum {
        NAMES = 40
    };
    NameServer_Params params;
    NameServer_Params_init(&params);
    params.checkExisting = FALSE;
    NameServer_Handle table = NameServer_create("growing", &params);
    CHECK(NameServer_addUInt32(table, "twice", 1) && NameServer_addUInt32(table, "twice", 2));
    Ptr entries[NAMES];
    UInt32 value;
    for (UInt32 index = 0; index < NAMES; index++) {
        entries[index] = NameServer_addUInt32(table, (char[]){'n', (char)('0' + index), 0}, index);
        CHECK(entries[index] && NameServer_match(table, "twice over", &value) == 5 && value == 2);
    }
    CHECK(NameServer_addUInt32(table, "n", NAMES));
    PASSES(NameServer_remove(table, "twice"));
    PASSES(NameServer_getLocalUInt32(table, "twice", &value));
    CHECK_EQUAL(value, 2);
    for (UInt32 index = 0; index < NAMES; index++) {
        char path[] = {'n', (char)('0' + index), '/', 0};
        CHECK(NameServer_match(table, path, &value) == 2 && value == index);
        PASSES(NameServer_removeEntry(table, entries[index]));
        CHECK_EQUAL(NameServer_removeEntry(table, entries[index]), NameServer_E_INVALIDARG);
        CHECK(NameServer_match(table, path, &value) == 1 && value == NAMES);
    }
    PASSES(NameServer_delete(&table));
}

static void utilities(void)
{
    List_Elem nodes[4], *node;
    List_Handle list = List_create(NULL, NULL);
    List_put(list, &nodes[3]);
    List_putHead(list, &nodes[1]);
    List_insert(list, &nodes[2], &nodes[3]);
    List_enqueueHead(list, &nodes[0]);
    int count = 0;
    List_traverse(node, list) CHECK(node == &nodes[count++]);
    CHECK(count == 4 && List_prev(list, NULL) == &nodes[3] && !List_next(list, &nodes[3]));
    List_remove(list, &nodes[1]);
    CHECK(List_get(list) == &nodes[0] && List_dequeue(list) == &nodes[2] && List_get(list) == &nodes[3]);
    CHECK(List_empty(list) && !List_get(list));
    List_delete(&list);
    utilities_of_this_side();
}

CASES(CASE(processors_attach), CASE(regions_translate), CASE(write_backs_publish),
      CASE(names_are_per_processor), CASE(name_tables_grow), CASE(utilities), CASE(messages_keep_their_order),
      CASE(messages_of_every_kind), CASE(queues_refuse_mistakes), CASE(events_report_the_receiver),
      CASE(gates_exclude), CASE(lists_link), CASE(block_heaps), CASE(heaps_in_a_late_region),
      CASE(ring_handles), CASE(ring_grants), CASE(ring_exact_grants), CASE(ring_attributes),
      CASE(ring_flushes), CASE(ring_notifiers), CASE(ring_notifies_a_deaf_reader), CASE(ring_under_load),
      LINUX_CASE(ring_outlives_a_peer), CASE(frame_managers), CASE(frame_queues), CASE(frame_notifiers),
      CASE(frames_under_load), LINUX_CASE(frames_outlive_a_reader))
