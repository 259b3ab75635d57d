/* Ipc on BIOS, and on SysLink's Linux side. */
#include "compat/ti/handshake.h"

#include <ti/ipc/Ipc.h>

#if YOKE_TI_BIOS
#include <xdc/cfg/yoke_configuration.h>
#define ATTACHES_TO_ALL (yoke_bios_configuration.proc_sync == YOKE_BIOS_SYNC_ALL)
#else
#define ATTACHES_TO_ALL false
#endif

/* How long a call waits before it gives E_NOTREADY, so that a loop around it leaves the processor to others.
 */
#define PATIENCE_MICROSECONDS 1000

static bool started;

static void forget_start(void)
{
    started = false;
}

static UInt16 owner(void)
{
    yoke_region_info region = {0};
    yoke_region_describe(0, &region);
    return (UInt16)region.owner;
}

static Int await(UInt16 peer, enum yoke_ti_goal goal, bool forever)
{
    int result = yoke_ti_await(peer, goal, forever ? YOKE_FOREVER : yoke_after_us(PATIENCE_MICROSECONDS));
    return result == YOKE_ERROR_TIMEOUT ? Ipc_E_NOTREADY : yoke_ti_status(result);
}

static Int attach(UInt16 peer, bool forever)
{
    Int status = await(peer, YOKE_TI_BOTH_JOINED, forever);
    if (status == Ipc_S_SUCCESS)
        yoke_ti_peers[peer].attaches = 1;
    return status;
}

/* Every processor takes the pairs in the same order, so none waits in a circle. */
static Int attach_to_all(void)
{
    Int status = owner() == yoke_ti.self ? Ipc_S_SUCCESS : attach(owner(), true);
    for (UInt16 peer = 0; status == Ipc_S_SUCCESS && peer < yoke_ti.processors; peer++) {
        if (peer != yoke_ti.self && peer != owner())
            status = attach(peer, true);
    }
    return status;
}

Int Ipc_start(Void)
{
    static struct yoke_ti_reset reset = {.run = forget_start};
    if (!yoke_ti_ready())
        return YOKE_TI_BIOS ? Ipc_E_FAIL : Ipc_E_INVALIDSTATE;
    if (started)
        return Ipc_S_ALREADYSETUP;
    Int status = Ipc_S_SUCCESS;
    if (owner() != yoke_ti.self && owner() == yoke_core_id("HOST"))
        status = await(owner(), YOKE_TI_PEER_AVAILABLE, ATTACHES_TO_ALL);
    if (status < 0)
        return status;
    for (UInt16 peer = 0; peer < yoke_ti.processors; peer++)
        yoke_ti_make_available(peer, true);
    yoke_ti_on_reset(&reset);
    started = true;
    return ATTACHES_TO_ALL ? attach_to_all() : Ipc_S_SUCCESS;
}

Int Ipc_stop(Void)
{
    if (!yoke_ti_ready())
        return Ipc_E_INVALIDSTATE;
    for (UInt16 peer = 0; started && peer < yoke_ti.processors; peer++) {
        yoke_ti_peers[peer].available = false;
        yoke_ti_leave(peer);
    }
    started = false;
    return Ipc_S_SUCCESS;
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
    if (!started || (remoteProcId != owner() && yoke_ti.self != owner() && !Ipc_isAttached(owner())))
        return Ipc_E_FAIL;
    return attach(remoteProcId, false);
}

Int Ipc_detach(UInt16 remoteProcId)
{
    Int status = yoke_ti_check_peer(remoteProcId);
    if (status < 0 || !yoke_ti_peers[remoteProcId].attaches)
        return status;
    if (yoke_ti_peers[remoteProcId].attaches > 1) {
        yoke_ti_peers[remoteProcId].attaches--;
        return Ipc_S_BUSY;
    }
    for (UInt16 other = 0; remoteProcId == owner() && other < yoke_ti.processors; other++) {
        if (other != remoteProcId && Ipc_isAttached(other))
            return Ipc_E_FAIL;
    }
    if (yoke_ti.self < remoteProcId)
        status = await(remoteProcId, YOKE_TI_PARTNER_LEFT, false);
    if (status == Ipc_S_SUCCESS)
        yoke_ti_leave(remoteProcId);
    return status;
}

Bool Ipc_isAttached(UInt16 remoteProcId)
{
    return yoke_ti_is_processor(remoteProcId) && yoke_ti_peers[remoteProcId].attaches;
}
