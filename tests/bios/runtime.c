/* The argument names the case. */
#define Registry_CURDESC server

#include <string.h>
#include <yoke/yoke.h>

#include "check.h"

#include <ti/sysbios/hal/Cache.h>
#include <ti/sysbios/heaps/HeapBuf.h>
#include <ti/sysbios/heaps/HeapMem.h>
#include <xdc/runtime/Registry.h>
#include <xdc/runtime/Timestamp.h>

Registry_Desc Registry_CURDESC;
static const char *chosen;

static void formats_lists(CString format, ...)
{
    Char whole[16], cut[4];
    VaList lists[3];
    va_start(lists[0], format);
    va_copy(lists[1], lists[0]);
    va_copy(lists[2], lists[0]);
    CHECK(System_vsprintf(whole, format, lists[0]) == 9 && strcmp(whole, "34 cores\n") == 0);
    CHECK(System_vsnprintf(cut, sizeof cut, format, lists[1]) == 9 && strcmp(cut, "34 ") == 0);
    CHECK(System_vprintf(format, lists[2]) == 9);
    for (int i = 0; i < 3; i++)
        va_end(lists[i]);
}

static void logs_each_count_of_arguments(void)
{
    Diags_setMask("Server=FS1");
    Log_print3(Diags_USER1, "%d %d %d", 1, 2, 3);
    Log_print4(Diags_USER1, "%d %d %d %d", 1, 2, 3, 4);
    Log_print5(Diags_USER1, "%d %d %d %d %d", 1, 2, 3, 4, 5);
    Log_info5("%d %d %d %d %d", 1, 2, 3, 4, 5);
    Log_warning5("%d %d %d %d %d", 1, 2, 3, 4, 5);
    Log_error5("%d %d %d %d %d", 1, 2, 3, 4, 5);
}

static void logging(void)
{
    CHECK(Registry_addModule(&Registry_CURDESC, "Server") == Registry_SUCCESS);
    CHECK(Registry_addModule(&Registry_CURDESC, "Server") == Registry_ALREADY_ADDED);
    Log_print0(Diags_ENTRY, "hidden");
    Log_error1("failed with %d", -3);
    Diags_setMask("Serve+X;Server+EF");
    Log_print0(Diags_ENTRY | Diags_USER1, "--> serve\n");
    Log_print0(Diags_EXIT, "hidden");
    Log_print6(Diags_INFO, "%d %d %d %d %d %s", 1, 2, 3, 4, 5, "six");
    Log_info0("informed");
    Diags_setMask("Ser%=12-1");
    Log_print0(Diags_USER1 | Diags_INFO, "hidden");
    Log_warning0("hidden");
    Log_print0(Diags_USER2, "user 2");
    Log_print0(0, "always");
    logs_each_count_of_arguments();
    CHECK(Registry_removeModule("Server") == Registry_SUCCESS && !Registry_findByName("Server"));
}

static void memory(void)
{
    Error_Block eb;
    Error_init(&eb);
    Char *block = Memory_valloc(NULL, 100, 256, 'v', &eb);
    CHECK(!Error_check(&eb) && (UArg)block % 256 == 0 && block[99] == 'v');
    Memory_Stats stats;
    Memory_getStats(NULL, &stats);
    CHECK(stats.totalFreeSize <= stats.totalSize && stats.largestFreeSize > 100000);
    Cache_wbInv(block, 100, Cache_Type_ALL, TRUE);
    Cache_wbInvAll();
    CHECK(block[0] == 'v');
    Memory_free(NULL, block, 100);

    static _Alignas(32) Char buffer[64];
    HeapBuf_Params params;
    HeapBuf_Params_init(&params);
    params.align = 32;
    params.blockSize = 20;
    params.numBlocks = 3;
    params.buf = buffer;
    params.bufSize = sizeof buffer;
    CHECK(!HeapBuf_create(&params, Error_IGNORE));
    params.numBlocks = 2;
    HeapBuf_Handle handle = HeapBuf_create(&params, NULL);
    IHeap_Handle heap = (IHeap_Handle)handle;
    CHECK(!Memory_alloc(heap, 33, 0, Error_IGNORE));
    CHECK(Memory_calloc(heap, 32, 0, &eb) == buffer && Memory_alloc(heap, 1, 0, &eb) == buffer + 32);
    CHECK(!Memory_alloc(heap, 1, 0, &eb) && Error_check(&eb));
    Memory_free(heap, buffer, 32);
    Memory_getStats(heap, &stats);
    CHECK(stats.totalSize == 64 && stats.totalFreeSize == 32 && !Memory_query(heap, Memory_Q_BLOCKING));
    HeapBuf_free(handle, buffer + 32, 1);
    HeapBuf_getStats(handle, &stats);
    CHECK(stats.totalFreeSize == 64 && HeapBuf_getBlockSize(handle) == 32);
    CHECK(HeapBuf_Handle_upCast(handle) == heap);
    HeapBuf_delete(&handle);

    Error_raise(&eb, Error_E_generic, "out of order", 0);
    CHECK(strcmp((CString)Error_getData(&eb)->arg[0], "out of order") == 0 && Error_getMsg(&eb));
    Error_getSite(&eb)->file = NULL;
    Error_print(&eb);
}

static void mixed_sizes(void)
{
    static _Alignas(64) Char buffer[1024];
    HeapMem_Params params;
    HeapMem_Params_init(&params);
    CHECK(!HeapMem_create(&params, Error_IGNORE));
    params.buf = buffer;
    params.size = sizeof buffer;
    HeapMem_Handle heap = HeapMem_create(&params, NULL);
    Char *small = HeapMem_alloc(heap, 10, 0, NULL);
    Char *aligned = HeapMem_alloc(heap, 100, 64, NULL);
    CHECK(small != aligned && (UArg)aligned % 64 == 0 && !HeapMem_alloc(heap, 1000, 0, Error_IGNORE));
    HeapMem_free(heap, small, 10);
    HeapMem_free(heap, aligned, 100);
    Memory_Stats stats;
    HeapMem_getStats(heap, &stats);
    CHECK(stats.totalFreeSize == sizeof buffer && HeapMem_alloc(heap, sizeof buffer, 0, NULL) == buffer);
    HeapMem_delete(&heap);
}

static void queues(void)
{
    Queue_Elem elements[3];
    Queue_Handle queue = Queue_create(NULL, NULL);
    Queue_put(queue, &elements[1]);
    Queue_put(queue, &elements[2]);
    Queue_putHead(queue, &elements[0]);
    CHECK(Queue_next(Queue_head(queue)) == &elements[1]);
    Queue_remove(&elements[1]);
    CHECK(Queue_get(queue) == &elements[0]);
    CHECK(Queue_get(queue) == &elements[2]);
    CHECK(Queue_empty(queue) && Queue_get(queue) == queue);
    Queue_delete(&queue);
}

static UInt64 timestamp(void)
{
    Types_Timestamp64 now;
    Timestamp_get64(&now);
    return (UInt64)now.hi << 32 | now.lo;
}

static Void on_exit_status(Int status)
{
    System_printf("exit handler: %d\n", status);
}

static void modules(void)
{
    CHECK(yoke_attach() == YOKE_OK);
    logging();
    memory();
    mixed_sizes();
    queues();

    Types_FreqHz frequency;
    BIOS_getCpuFreq(&frequency);
    UInt64 start = timestamp();
    Task_sleep(2);
    CHECK(timestamp() - start >= frequency.lo / 500);

    Char text[16];
    CHECK(System_sprintf(text, "%d cores", 12) == 8 && System_atexit(on_exit_status));
    System_printf("%s\n", text);
    formats_lists("%d cores\n", 34);
    BIOS_exit(7);
}

static TASK(deep)
{
    volatile Char large[Task_defaultStackSize + 4500];
    large[0] = 0;
    Task_sleep(1);
    CHECK(large[0] == 0);
}

static Bool is_chosen(const char *name)
{
    return strcmp(chosen, name) == 0;
}

static TASK(run_case)
{
    int count = 1;
    if (is_chosen("modules"))
        modules();
    if (is_chosen("abort"))
        System_abort("the reason");
    if (is_chosen("assert"))
        Assert_isTrue(count == 0, (Assert_Id)NULL);
    if (is_chosen("error"))
        Memory_alloc(NULL, 8, 3, NULL);
    if (is_chosen("pend") && Hwi_disable())
        Semaphore_pend(Semaphore_create(0, NULL, NULL), 1);
    if (is_chosen("null"))
        Semaphore_post(NULL);
    if (is_chosen("overflow"))
        spawn(deep, 2, 0, 0);
    if (is_chosen("fault"))
        __builtin_trap();
}

int main(int count, char **arguments)
{
    chosen = count > 1 ? arguments[1] : "";
    Task_create(run_case, NULL, NULL);
    BIOS_start();
}
