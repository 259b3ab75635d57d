/* Objects in the program's own memory, and the calls that change or describe one. */
#include "check.h"

#include <string.h>
#include <ti/sysbios/gates/GateMutex.h>
#include <ti/sysbios/hal/Hwi.h>
#include <ti/sysbios/heaps/HeapBuf.h>
#include <ti/sysbios/heaps/HeapMem.h>
#include <ti/sysbios/knl/Clock.h>
#include <ti/sysbios/knl/Event.h>
#include <ti/sysbios/knl/Mailbox.h>
#include <ti/sysbios/knl/Queue.h>
#include <ti/sysbios/knl/Swi.h>
#include <xdc/runtime/Timestamp.h>

enum {
    OWN = 8
};

static Semaphore_Struct semaphore;
static volatile UArg heard;

static TASK(waiter)
{
    Semaphore_pend(&semaphore, BIOS_WAIT_FOREVER);
    heard = (UArg)Task_getEnv(Task_self());
}

static void tasks(void)
{
    Task_Struct task;
    Task_Params params;
    Task_Stat stat;
    Task_Params_init(&params);
    params.priority = OWN + 1;
    Task_construct(&task, waiter, &params, NULL);
    Task_setEnv(&task, &stat);
    Task_stat(&task, &stat);
    CHECK(stat.mode == Task_Mode_BLOCKED && stat.priority == OWN + 1 && stat.env == &stat);
    Task_disable();
    Semaphore_post(&semaphore);
    CHECK(!heard);
    Task_enable();
    CHECK(heard == (UArg)&stat);
    Task_destruct(&task);
}

static Void tick(UArg argument)
{
    heard = argument;
    Semaphore_post(&semaphore);
}

static void clocks(void)
{
    Types_FreqHz frequency;
    Timestamp_getFreq(&frequency);
    Bits32 start = Timestamp_get32();
    Clock_Handle clock = Clock_create(tick, ~0u, NULL, NULL);
    Clock_setFunc(clock, tick, 5);
    Clock_setTimeout(clock, 1);
    Clock_setPeriod(clock, 2);
    Hwi_disable();
    Clock_start(clock);
    Hwi_enable();
    CHECK(Semaphore_pend(&semaphore, BIOS_WAIT_FOREVER) && Semaphore_pend(&semaphore, BIOS_WAIT_FOREVER));
    CHECK(heard == 5 && Clock_getPeriod(clock) == 2);
    CHECK(Timestamp_get32() != start && frequency.lo == 1000000000 && !frequency.hi);
    Clock_delete(&clock);
    Semaphore_reset(&semaphore, 3);
    CHECK(!clock && Semaphore_getCount(&semaphore) == 3);
}

static TASK(name_self)
{
    heard = (UArg)Swi_self();
}

static void software_interrupts(void)
{
    Swi_Struct swi;
    Swi_construct(&swi, name_self, NULL, NULL);
    Swi_post(&swi);
    CHECK(heard == (UArg)&swi && !Swi_self());
    Swi_destruct(&swi);
    Swi_Handle created = Swi_create(name_self, NULL, NULL);
    UInt key = Swi_disable();
    Swi_post(created);
    Swi_delete(&created);
    Swi_restore(key);
    CHECK(!created && heard == (UArg)&swi);
}

/* Declares an object and its initialised parameters. */
#define DECLARE(Module, object)      \
    Module##_Struct object;          \
    Module##_Params object##_params; \
    Module##_Params_init(&object##_params)

static void containers(void)
{
    DECLARE(Event, event);
    Event_construct(&event, &event_params);
    Event_post(&event, 6);
    CHECK(Event_pend(&event, 0, 3, BIOS_NO_WAIT) == 2);
    Event_destruct(&event);

    DECLARE(Mailbox, mailbox);
    char text[3];
    Mailbox_construct(&mailbox, sizeof text, 1, &mailbox_params, NULL);
    CHECK(Mailbox_getMsgSize(&mailbox) == sizeof text && Mailbox_post(&mailbox, "ab", BIOS_NO_WAIT));
    CHECK(Mailbox_pend(&mailbox, text, BIOS_NO_WAIT) && strcmp(text, "ab") == 0);
    Mailbox_destruct(&mailbox);

    DECLARE(Queue, queue);
    Queue_Elem first, second;
    Queue_construct(&queue, &queue_params);
    Queue_elemClear(&first);
    CHECK(Queue_next(&first) == &first);
    Queue_put(&queue, &second);
    Queue_insert(&second, &first);
    CHECK(Queue_head(&queue) == &first && Queue_prev(&second) == &first);
    Queue_destruct(&queue);
}

static void heaps(void)
{
    static _Alignas(64) char memory[256];
    DECLARE(HeapBuf, blocks);
    blocks_params.buf = memory;
    blocks_params.bufSize = blocks_params.blockSize = sizeof memory;
    blocks_params.numBlocks = 1;
    HeapBuf_construct(&blocks, &blocks_params, NULL);
    CHECK(HeapBuf_alloc(&blocks, 8, 0, NULL) == memory);
    HeapBuf_destruct(&blocks);

    DECLARE(HeapMem, bytes);
    bytes_params.buf = memory;
    bytes_params.size = sizeof memory;
    HeapMem_construct(&bytes, &bytes_params);
    CHECK(HeapMem_alloc(&bytes, sizeof memory, 0, NULL) == memory);
    HeapMem_destruct(&bytes);
}

static TASK(enter)
{
    GateMutex_Handle gate = (GateMutex_Handle)arg0;
    GateMutex_leave(gate, GateMutex_enter(gate));
    heard = 0;
}

static void gates(void)
{
    DECLARE(GateMutex, gate);
    GateMutex_construct(&gate, &gate_params);
    IArg key = GateMutex_enter(&gate);
    spawn(enter, OWN + 1, (UArg)&gate, 0);
    CHECK(heard);
    GateMutex_leave(&gate, key);
    CHECK(!heard);
    GateMutex_destruct(&gate);
}

static TASK(cases)
{
    Semaphore_construct(&semaphore, 0, NULL);
    tasks();
    clocks();
    software_interrupts();
    containers();
    heaps();
    gates();
    Semaphore_destruct(&semaphore);
    char text[4];
    CHECK(System_snprintf(text, sizeof text, "%s", "donut") == 5);
    System_printf("%s", text);
    System_putch('e');
    System_putch('\n');
    System_flush();
    System_exit(3);
}

int main(void)
{
    spawn(cases, OWN, 0, 0);
    BIOS_start();
}
