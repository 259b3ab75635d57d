/* Passes a token round a ring of cores that all run this image. */
#include <string.h>
#include <yoke/yoke.h>

#include "check.h"

#include <ti/ipc/MessageQ.h>
#include <xdc/cfg/global.h>
#include <xdc/cfg/yoke_configuration.h>

static volatile uint32_t hops;
static Bool prepared;

static void on_token(int sender, unsigned id, uint32_t payload, void *context)
{
    (void)sender, (void)id, (void)context;
    hops = payload;
    Semaphore_post(token);
}

/* Each core has a heap of its own. */
static void use_heap(void)
{
    MessageQ_Msg first = MessageQ_alloc(2, 128);
    MessageQ_Msg second = MessageQ_alloc(2, 128);
    CHECK(blockHeap && first && second && !MessageQ_alloc(2, 128));
    CHECK(MessageQ_free(first) == MessageQ_S_SUCCESS && MessageQ_free(second) == MessageQ_S_SUCCESS);
}

TASK(prepare)
{
    static yoke_listener listener;
    CHECK(Clock_tickPeriod == 250 && yoke_bios_configuration.proc_sync == YOKE_BIOS_SYNC_ALL);
    CHECK(Semaphore_getCount(spare) == 3 && Task_getPri(Task_self()) == 5 && !prepared);
    CHECK(yoke_attach() == YOKE_OK);
    use_heap();
    CHECK(yoke_event_listen(&listener, (yoke_core_self() + CORES - 1) % CORES, EVENT_ID, on_token, NULL) ==
          YOKE_OK);
    if (yoke_core_self() == 0)
        Semaphore_post(token);
    prepared = TRUE;
}

TASK(relay)
{
    CHECK(prepared && Task_self() == relayTask && strcmp((String)arg1, "ring") == 0);
    int self = yoke_core_self();
    for (UInt lap = 0; lap < arg0; lap++) {
        CHECK(Semaphore_pend(token, BIOS_WAIT_FOREVER) && hops == lap * CORES + (UInt)self);
        if (hops + 1 < arg0 * CORES)
            CHECK(yoke_event_send((self + 1) % CORES, EVENT_ID, hops + 1, YOKE_FOREVER) == YOKE_OK);
    }
    Log_print2(Diags_INFO, "core %d passed the token %d times", self, arg0);
}

int main(void)
{
    BIOS_start();
}
