#include "compat/ti/handshake.h"

#include <string.h>
#include <ti/syslink/IpcHost.h>

#include "base/local.h"

#define TERMINATE_EVENT 30

/* In milliseconds. */
#define LOOK_AT_CORE_EVERY 20
#define WAIT_FOR_CORE_TO_RUN 3000
#define WAIT_FOR_ANSWER 30000
/* Some slaves never detach, so the host's wait for that has to be short; shorter still where the slave has
 * been seen to stay attached between programs. */
#define WAIT_FOR_DETACH 250
#define WAIT_FOR_UNLIKELY_DETACH 20

static Int policies[YOKE_CORES_MAX];

static void forget_policies(void)
{
    memset(policies, 0, sizeof policies);
}

Int Ipc_runtimeId(UInt8 *runtimeId)
{
    if (!yoke_ti_ready())
        return Ipc_E_INVALIDSTATE;
    if (!runtimeId)
        return Ipc_E_INVALIDARG;
    *runtimeId = (UInt8)(yoke_local.member + 1);
    return Ipc_S_SUCCESS;
}

static Int set_policy(UInt16 slave, const Ipc_Terminate *terminate)
{
    static struct yoke_ti_reset reset = {.run = forget_policies};
    if (!terminate ||
        (terminate->policy != Ipc_TERMINATEPOLICY_STOP && terminate->policy != Ipc_TERMINATEPOLICY_NOTIFY))
        return Ipc_E_INVALIDARG;
    if (yoke_ti_peers[slave].attaches)
        return Ipc_E_INVALIDSTATE;
    yoke_ti_on_reset(&reset);
    policies[slave] = terminate->policy;
    return Ipc_S_SUCCESS;
}

static void make_will(UInt16 slave)
{
    UInt8 id = 0;
    Ipc_runtimeId(&id);
    if (policies[slave] == Ipc_TERMINATEPOLICY_STOP)
        yoke_will_halt(slave);
    if (policies[slave] == Ipc_TERMINATEPOLICY_NOTIFY)
        yoke_will_post(slave, TERMINATE_EVENT, id);
}

static Int await_slave(UInt16 slave)
{
    yoke_time must_run = yoke_after_ms(WAIT_FOR_CORE_TO_RUN), must_answer = yoke_after_ms(WAIT_FOR_ANSWER);
    for (;;) {
        int result = yoke_ti_await(slave, YOKE_TI_BOTH_JOINED, yoke_after_ms(LOOK_AT_CORE_EVERY));
        yoke_core_status core;
        if (result != YOKE_ERROR_TIMEOUT || (result = yoke_core_describe(slave, &core)) < 0)
            return yoke_ti_status(result);
        if (core.state == YOKE_CORE_RUNNING) {
            must_run = yoke_after_ms(WAIT_FOR_CORE_TO_RUN);
        } else if (yoke_now() > must_run) {
            fprintf(stderr, "yoke: cannot attach to %s: it is not running\n", yoke_core_name(slave));
            return Ipc_E_FAIL;
        }
        if (yoke_now() > must_answer) {
            fprintf(stderr, "yoke: cannot attach to %s: it has not called Ipc_attach\n",
                    yoke_core_name(slave));
            return Ipc_E_TIMEOUT;
        }
    }
}

static Int start(UInt16 slave)
{
    struct yoke_ti_peer *peer = &yoke_ti_peers[slave];
    if (peer->attaches) {
        peer->attaches++;
        return Ipc_S_SUCCESS;
    }
    yoke_ti_make_available(slave, true);
    Int status = await_slave(slave);
    if (status < 0) {
        yoke_ti_leave(slave);
        return status;
    }
    peer->attaches = 1;
    make_will(slave);
    return Ipc_S_SUCCESS;
}

/* Waiting for the slave keeps the next program from finding the queues that it is about to delete. */
static Int stop(UInt16 slave)
{
    struct yoke_ti_peer *peer = &yoke_ti_peers[slave];
    if (peer->attaches > 1) {
        peer->attaches--;
        return Ipc_S_SUCCESS;
    }
    bool was_attached = peer->attaches;
    yoke_will_revoke(slave);
    peer->available = false;
    yoke_ti_leave(slave);
    if (was_attached)
        yoke_ti_await(slave, YOKE_TI_PEER_LEFT,
                      yoke_after_ms(peer->came_late ? WAIT_FOR_UNLIKELY_DETACH : WAIT_FOR_DETACH));
    return Ipc_S_SUCCESS;
}

Int Ipc_control(UInt16 procId, Int32 cmdId, Ptr arg)
{
    Int status = yoke_ti_check_peer(procId);
    if (status < 0)
        return status;
    switch (cmdId) {
    case Ipc_CONTROLCMD_LOADCALLBACK:
        yoke_ti_make_available(procId, true);
        return Ipc_S_SUCCESS;
    case Ipc_CONTROLCMD_STARTCALLBACK:
        return start(procId);
    case Ipc_CONTROLCMD_STOPCALLBACK:
        return stop(procId);
    case Ipc_CONTROLCMD_SETTERMINATEPOLICY:
        return set_policy(procId, arg);
    default:
        return Ipc_E_INVALIDARG;
    }
}
