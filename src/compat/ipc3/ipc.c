/* Ipc on IPC 3's Linux side. Its slaves need not call Ipc_start, so attaching waits for no answer. */
#include "compat/ti/handshake.h"

#include <ti/ipc/transports/TransportRpmsg.h>

/* Queues reach every core as they are, so this transport has nothing to do. */
Ipc_TransportFactoryFxns TransportRpmsg_Factory;

static Ipc_TransportFactoryFxns transport;
static bool has_transport;
static unsigned starts;

static void forget_starts(void)
{
    starts = 0;
}

Int Ipc_transportConfig(Ipc_TransportFactoryFxns *factory)
{
    if (!factory)
        return Ipc_E_INVALIDARG;
    transport = *factory;
    has_transport = true;
    return Ipc_S_SUCCESS;
}

static bool runs(UInt16 peer)
{
    yoke_core_status core;
    return yoke_core_describe(peer, &core) == YOKE_OK && core.state == YOKE_CORE_RUNNING;
}

Int Ipc_attach(UInt16 remoteProcId)
{
    Int status = yoke_ti_check_peer(remoteProcId);
    if (status < 0)
        return status;
    if (yoke_ti_peers[remoteProcId].attaches) {
        yoke_ti_peers[remoteProcId].attaches++;
        return Ipc_S_ALREADYSETUP;
    }
    if (!runs(remoteProcId) || (transport.attachFxn && transport.attachFxn(remoteProcId) < 0))
        return Ipc_E_FAIL;
    yoke_ti_join_unasked(remoteProcId);
    yoke_ti_peers[remoteProcId].attaches = 1;
    return Ipc_S_SUCCESS;
}

Int Ipc_detach(UInt16 remoteProcId)
{
    Int status = yoke_ti_check_peer(remoteProcId);
    if (status < 0 || !yoke_ti_peers[remoteProcId].attaches)
        return status;
    if (--yoke_ti_peers[remoteProcId].attaches)
        return Ipc_S_BUSY;
    yoke_ti_leave(remoteProcId);
    return transport.detachFxn && transport.detachFxn(remoteProcId) < 0 ? Ipc_E_FAIL : Ipc_S_SUCCESS;
}

Bool Ipc_isAttached(UInt16 remoteProcId)
{
    return yoke_ti_is_processor(remoteProcId) && yoke_ti_peers[remoteProcId].attaches;
}

Int Ipc_start(Void)
{
    static struct yoke_ti_reset reset = {.run = forget_starts};
    Int status = has_transport ? yoke_ti_setup() : Ipc_E_INVALIDSTATE;
    if (status < 0)
        return status;
    yoke_ti_on_reset(&reset);
    if (starts++)
        return Ipc_S_ALREADYSETUP;
    if (transport.createFxn && transport.createFxn() < 0) {
        yoke_ti_destroy();
        return Ipc_E_FAIL;
    }
    for (UInt16 peer = 0; peer < yoke_ti.processors; peer++) {
        yoke_ti_make_available(peer, true);
        Ipc_attach(peer); /* those that do not run are left out */
    }
    return Ipc_S_SUCCESS;
}

Int Ipc_stop(Void)
{
    if (!starts)
        return Ipc_E_INVALIDSTATE;
    if (--starts == 0) {
        for (UInt16 peer = 0; peer < yoke_ti.processors; peer++) {
            while (Ipc_detach(peer) == Ipc_S_BUSY)
                continue;
        }
        if (transport.deleteFxn)
            transport.deleteFxn();
    }
    Int status = yoke_ti_destroy();
    return status < 0 ? status : Ipc_S_SUCCESS;
}
