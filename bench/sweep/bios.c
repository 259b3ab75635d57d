/* The SYS/BIOS kernel. */
#include <xdc/std.h>

#include <stdlib.h>
#include <ti/sysbios/BIOS.h>
#include <ti/sysbios/knl/Clock.h>
#include <ti/sysbios/knl/Mailbox.h>
#include <ti/sysbios/knl/Semaphore.h>
#include <ti/sysbios/knl/Task.h>

#include "native.h"

#define LONG_TICKS 1000000u

static Semaphore_Handle semaphore;
static yoke_queue *queues;
static yoke_queue answers;

/* The timing task has priority 1. */
static void start_tasks(uint32_t count, Task_FuncPtr body, Int priority)
{
    Task_Params params;
    Task_Params_init(&params);
    params.priority = priority;
    for (params.arg0 = 0; params.arg0 < count; params.arg0++)
        MUST_GET(Task_create(body, &params, NULL));
}

static Void keep_yielding(UArg number, UArg unused)
{
    (void)number, (void)unused;
    for (;;)
        Task_yield();
}

static void yields(uint32_t count)
{
    start_tasks(count - 1, keep_yielding, 1);
    while (sweep_repeats(count))
        Task_yield();
}

static Void keep_pending(UArg number, UArg unused)
{
    (void)number, (void)unused;
    for (;;)
        Semaphore_pend(semaphore, LONG_TICKS);
}

static void posts(uint32_t count)
{
    semaphore = MUST_GET(Semaphore_create(0, NULL, NULL));
    start_tasks(count, keep_pending, 2);
    while (sweep_repeats(1))
        Semaphore_post(semaphore);
}

static Void keep_answering(UArg number, UArg unused)
{
    (void)unused;
    for (void *message;;) {
        MUST(yoke_queue_get(queues[number], YOKE_FOREVER, &message));
        MUST(yoke_queue_put(answers, message));
    }
}

static void servers(uint32_t count)
{
    MUST(yoke_attach());
    yoke_pool pool = new_pool(SMALL, 1024);
    answers = new_queue();
    queues = new_queues(count);
    start_tasks(count, keep_answering, 2);
    for (uint32_t turn = 0; sweep_repeats(1); turn++) {
        send_small(pool, queues[turn % count]);
        receive(answers, 1);
    }
}

static Void on_clock(UArg unused)
{
    (void)unused;
}

static void clocks(uint32_t count)
{
    Clock_Struct *all = ARRAY(Clock_Struct, count);
    for (uint32_t index = 0; index < count; index++)
        Clock_construct(&all[index], on_clock, LONG_TICKS + 1000 * scattered(index, count), NULL);
    while (sweep_repeats(count)) {
        for (uint32_t index = 0; index < count; index++)
            Clock_start(&all[index]);
    }
}

static void mailbox_depth(uint32_t depth)
{
    Mailbox_Handle mailbox = MUST_GET(Mailbox_create(sizeof depth, depth, NULL, NULL));
    while (sweep_repeats(depth)) {
        for (uint32_t sent = 0; sent < depth; sent++)
            MUST(Mailbox_post(mailbox, &sent, 0) - 1);
        for (uint32_t got = 0, word; got < depth; got++)
            MUST(Mailbox_pend(mailbox, &word, 0) - 1);
    }
}

#define TASKS SIZED(1000, 32)

const struct shape shapes[] = {
    {"Task_yield, by tasks", yields, 2, TASKS},
    {"Semaphore_post, by tasks with timeouts", posts, 2, TASKS},
    {"round trip, by tasks with a queue each", servers, 2, SIZED(100, 15)},
    {"Clock_start, by clocks", clocks, 10, SIZED(10000, 1000)},
    {"Mailbox message, by depth", mailbox_depth, 10, SIZED(1000000, 1000)},
    {0},
};

static Void sweep(UArg argc, UArg argv)
{
    BIOS_exit(sweep_main((int)argc, (char **)argv));
}

int main(int argc, char **argv)
{
    Task_Params params;
    Task_Params_init(&params);
    params.arg0 = (UArg)argc;
    params.arg1 = (UArg)argv;
    params.stackSize = 16384;
    MUST_GET(Task_create(sweep, &params, NULL));
    BIOS_start();
    return EXIT_FAILURE;
}
