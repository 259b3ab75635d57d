/* What the two sides of the SysLink rows have in common. Include it after a Std header. */
#ifndef BENCH_SYSLINK_H
#define BENCH_SYSLINK_H

#include <ti/ipc/HeapBufMP.h>
#include <ti/ipc/MessageQ.h>
#include <ti/ipc/Notify.h>

#include "bench/messaging.h"

#define SYSLINK_HEAP "heap"
#define SYSLINK_EVENT 7

static MessageQ_Handle syslink_inbox;
static MessageQ_QueueId syslink_outbox;

BENCH_INLINE void syslink_check(Int status, const char *action)
{
    if (status < 0)
        bench_fail("cannot %s: status %d", action, status);
}

static inline void syslink_open_queues(HeapBufMP_Handle heap, UInt16 peer)
{
    syslink_check(MessageQ_registerHeap(heap, 0), "register the heap");
    syslink_inbox = MessageQ_create(MultiProc_getName(MultiProc_self()), NULL);
    while (MessageQ_open(MultiProc_getName(peer), &syslink_outbox) == MessageQ_E_NOTFOUND)
        continue;
}

BENCH_INLINE void syslink_send(size_t size, uint64_t sequence)
{
    MessageQ_Msg message;
    while (!(message = MessageQ_alloc(0, (UInt32)(sizeof *message + size))))
        continue;
    bench_fill(message + 1, size, sequence);
    syslink_check(MessageQ_put(syslink_outbox, message), "put");
}

BENCH_INLINE void syslink_receive(size_t size, uint64_t sequence)
{
    MessageQ_Msg message;
    syslink_check(MessageQ_get(syslink_inbox, &message, (UInt)MessageQ_FOREVER), "get");
    bench_read(message + 1, size, sequence);
    syslink_check(MessageQ_free(message), "free");
}

#endif
