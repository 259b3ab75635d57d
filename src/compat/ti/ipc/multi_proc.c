#include "compat/ti/state.h"

#include <ti/ipc/Ipc.h>
#include <ti/ipc/MultiProc.h>

UInt16 MultiProc_self(Void)
{
    return yoke_ti_is_processor(0) ? yoke_ti.self : MultiProc_INVALIDID;
}

UInt16 MultiProc_getId(String name)
{
    int id = yoke_ti_ready() ? yoke_core_id(name) : -1;
    return id < 0 ? MultiProc_INVALIDID : (UInt16)id;
}

String MultiProc_getName(UInt16 id)
{
    return yoke_ti_ready() ? (String)yoke_core_name(id) : NULL;
}

UInt16 MultiProc_getNumProcessors(Void)
{
    return yoke_ti_ready() ? yoke_ti.processors : 0;
}

Int MultiProc_setLocalId(UInt16 id)
{
    (void)id;
    return MultiProc_E_FAIL;
}

#if !YOKE_TI_SYSLINK_LINUX
Int MultiProc_setBaseIdOfCluster(UInt16 baseId)
{
    (void)baseId;
    return MultiProc_E_FAIL;
}

UInt16 MultiProc_getNumProcsInCluster(Void)
{
    return MultiProc_getNumProcessors();
}

UInt16 MultiProc_getBaseIdOfCluster(Void)
{
    return 0;
}

UInt16 *MultiProc_getClusterProcList(Void)
{
    static UInt16 ids[YOKE_CORES_MAX];
    for (UInt16 id = 0; id < YOKE_CORES_MAX; id++)
        ids[id] = id;
    return ids;
}

Int Ipc_clusterConfig(Void)
{
    return Ipc_S_SUCCESS;
}
#endif
