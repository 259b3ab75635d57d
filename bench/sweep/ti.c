/* TI's IPC modules, on SysLink's and IPC 3's Linux sides and under BIOS. */
#if defined SWEEP_BIOS
#include <xdc/std.h>
#elif defined SWEEP_IPC3
#include <ti/ipc/Std.h>
#include <ti/ipc/transports/TransportRpmsg.h>
#else
#include <ti/syslink/Std.h>
#include <ti/syslink/SysLink.h>
#endif

#include <ti/ipc/Ipc.h>
#include <ti/ipc/MessageQ.h>
#include <ti/ipc/MultiProc.h>
#include <ti/ipc/NameServer.h>
#ifndef SWEEP_IPC3
#include <ti/ipc/HeapBufMP.h>
#include <ti/ipc/HeapMemMP.h>
#endif

#include "sweep.h"

#define SMALL 64u

static void through_queue(uint32_t size, uint32_t depth)
{
    MessageQ_Handle queue = MUST_GET(MessageQ_create(NULL, NULL));
    while (sweep_repeats(depth)) {
        MessageQ_Msg message;
        for (uint32_t sent = 0; sent < depth; sent++) {
            message = MUST_GET(MessageQ_alloc(0, size));
            MessageQ_setMsgPri(message, sent % 2 ? MessageQ_HIGHPRI : MessageQ_NORMALPRI);
            MUST(MessageQ_put(MessageQ_getQueueId(queue), message));
        }
        for (uint32_t got = 0; got < depth; got++) {
            MUST(MessageQ_get(queue, &message, 0));
            MUST(MessageQ_free(message));
        }
    }
}

static void message_bytes(uint32_t size)
{
#ifndef SWEEP_IPC3
    HeapMemMP_Params params;
    HeapMemMP_Params_init(&params);
    params.sharedBufSize = 2 * size + 4096;
    MUST(MessageQ_registerHeap(MUST_GET(HeapMemMP_create(&params)), 0));
#endif
    through_queue(size, 1);
}

static void message_depth(uint32_t depth)
{
#ifndef SWEEP_IPC3
    HeapBufMP_Params params;
    HeapBufMP_Params_init(&params);
    params.blockSize = SMALL;
    params.numBlocks = depth;
    MUST(MessageQ_registerHeap(MUST_GET(HeapBufMP_create(&params)), 0));
#endif
    through_queue(SMALL, depth);
}

static void queue_lives(uint32_t count)
{
    MessageQ_Handle *queues = ARRAY(MessageQ_Handle, count);
    while (sweep_repeats(count)) {
        MessageQ_QueueId id;
        for (uint32_t index = 0; index < count; index++) {
            queues[index] = MUST_GET(MessageQ_create(sweep_name(index), NULL));
            MUST(MessageQ_open(sweep_name(index), &id));
        }
        for (uint32_t index = 0; index < count; index++)
            MUST(MessageQ_delete(&queues[index]));
    }
}

static NameServer_Handle new_table(void)
{
    return MUST_GET(NameServer_create("table", NULL));
}

static void names(uint32_t count)
{
    NameServer_Handle table = new_table();
    while (sweep_repeats(count)) {
        for (uint32_t index = 0; index < count; index++)
            MUST_GET(NameServer_addUInt32(table, sweep_name(index), index));
        for (uint32_t index = 0; index < count; index++)
            MUST(NameServer_remove(table, sweep_name(scattered(index, count))));
    }
}

static void matches(uint32_t count)
{
    NameServer_Handle table = new_table();
    for (uint32_t index = 0; index < count; index++)
        MUST_GET(NameServer_addUInt32(table, sweep_name(index), index));
    for (UInt32 value; sweep_repeats(1);)
        MUST(NameServer_match(table, "n1/file", &value) - 1);
}

const struct shape shapes[] = {
    {"MessageQ message, by bytes", message_bytes, SMALL, SIZED(8 * MIB, MIB)},
    {"MessageQ mixed priorities, by depth", message_depth, 100, SIZED(1000000, 10000)},
    {"MessageQ's life, by queues", queue_lives, 10, SIZED(5000, 16)},
    {"NameServer name's life, by names", names, 10, SIZED(20000, 200)},
    {"NameServer_match, by names", matches, 10, SIZED(20000, 200)},
    {0},
};

int main(int argc, char **argv)
{
#if defined SWEEP_BIOS
    MUST(Ipc_start());
#elif defined SWEEP_IPC3
    MUST(Ipc_transportConfig(&TransportRpmsg_Factory));
    MUST(Ipc_start());
#else
    SysLink_setup();
#endif
    return sweep_main(argc, argv);
}
