/* IPC 3's functions take other types than SysLink's of the same names, so they link under names of their own.
 * That also lets `--api bios` and `--api ipc3` come in either order. Not for programs. */
#ifndef YOKE_TI_IPC3_NAMES_H
#define YOKE_TI_IPC3_NAMES_H

#ifdef SYSLINK_BUILD_RTOS
#define YOKE_IPC3_NAME(name) yoke_ipc3_bios_##name
#else
#define YOKE_IPC3_NAME(name) yoke_ipc3_##name
#endif

#define MessageQ_Params2_init YOKE_IPC3_NAME(MessageQ_Params2_init)
#define MessageQ_Params_init YOKE_IPC3_NAME(MessageQ_Params_init)
#define MessageQ_alloc YOKE_IPC3_NAME(MessageQ_alloc)
#define MessageQ_announce YOKE_IPC3_NAME(MessageQ_announce)
#define MessageQ_close YOKE_IPC3_NAME(MessageQ_close)
#define MessageQ_count YOKE_IPC3_NAME(MessageQ_count)
#define MessageQ_create YOKE_IPC3_NAME(MessageQ_create)
#define MessageQ_create2 YOKE_IPC3_NAME(MessageQ_create2)
#define MessageQ_delete YOKE_IPC3_NAME(MessageQ_delete)
#define MessageQ_free YOKE_IPC3_NAME(MessageQ_free)
#define MessageQ_get YOKE_IPC3_NAME(MessageQ_get)
#define MessageQ_getLocalHandle YOKE_IPC3_NAME(MessageQ_getLocalHandle)
#define MessageQ_getQueueId YOKE_IPC3_NAME(MessageQ_getQueueId)
#define MessageQ_open YOKE_IPC3_NAME(MessageQ_open)
#define MessageQ_openQueueId YOKE_IPC3_NAME(MessageQ_openQueueId)
#define MessageQ_put YOKE_IPC3_NAME(MessageQ_put)
#define MessageQ_registerHeap YOKE_IPC3_NAME(MessageQ_registerHeap)
#define MessageQ_setFreeHookFxn YOKE_IPC3_NAME(MessageQ_setFreeHookFxn)
#define MessageQ_setMsgTrace YOKE_IPC3_NAME(MessageQ_setMsgTrace)
#define MessageQ_setPutHookFxn YOKE_IPC3_NAME(MessageQ_setPutHookFxn)
#define MessageQ_setReplyQueue YOKE_IPC3_NAME(MessageQ_setReplyQueue)
#define MessageQ_shutdown YOKE_IPC3_NAME(MessageQ_shutdown)
#define MessageQ_staticMsgInit YOKE_IPC3_NAME(MessageQ_staticMsgInit)
#define MessageQ_unblock YOKE_IPC3_NAME(MessageQ_unblock)
#define MessageQ_unregisterHeap YOKE_IPC3_NAME(MessageQ_unregisterHeap)

#ifndef SYSLINK_BUILD_RTOS
#define GateMP_Params_init YOKE_IPC3_NAME(GateMP_Params_init)
#define GateMP_close YOKE_IPC3_NAME(GateMP_close)
#define GateMP_create YOKE_IPC3_NAME(GateMP_create)
#define GateMP_delete YOKE_IPC3_NAME(GateMP_delete)
#define GateMP_enter YOKE_IPC3_NAME(GateMP_enter)
#define GateMP_getDefaultRemote YOKE_IPC3_NAME(GateMP_getDefaultRemote)
#define GateMP_getLocalProtect YOKE_IPC3_NAME(GateMP_getLocalProtect)
#define GateMP_getRemoteProtect YOKE_IPC3_NAME(GateMP_getRemoteProtect)
#define GateMP_leave YOKE_IPC3_NAME(GateMP_leave)
#define GateMP_open YOKE_IPC3_NAME(GateMP_open)
#define GateMP_openByAddr YOKE_IPC3_NAME(GateMP_openByAddr)
#define GateMP_sharedMemReq YOKE_IPC3_NAME(GateMP_sharedMemReq)
#define Ipc_attach YOKE_IPC3_NAME(Ipc_attach)
#define Ipc_clusterConfig YOKE_IPC3_NAME(Ipc_clusterConfig)
#define Ipc_detach YOKE_IPC3_NAME(Ipc_detach)
#define Ipc_isAttached YOKE_IPC3_NAME(Ipc_isAttached)
#define Ipc_readConfig YOKE_IPC3_NAME(Ipc_readConfig)
#define Ipc_start YOKE_IPC3_NAME(Ipc_start)
#define Ipc_stop YOKE_IPC3_NAME(Ipc_stop)
#define Ipc_transportConfig YOKE_IPC3_NAME(Ipc_transportConfig)
#define Ipc_writeConfig YOKE_IPC3_NAME(Ipc_writeConfig)
#define MultiProc_getBaseIdOfCluster YOKE_IPC3_NAME(MultiProc_getBaseIdOfCluster)
#define MultiProc_getClusterProcList YOKE_IPC3_NAME(MultiProc_getClusterProcList)
#define MultiProc_getId YOKE_IPC3_NAME(MultiProc_getId)
#define MultiProc_getName YOKE_IPC3_NAME(MultiProc_getName)
#define MultiProc_getNumProcessors YOKE_IPC3_NAME(MultiProc_getNumProcessors)
#define MultiProc_getNumProcsInCluster YOKE_IPC3_NAME(MultiProc_getNumProcsInCluster)
#define MultiProc_self YOKE_IPC3_NAME(MultiProc_self)
#define MultiProc_setBaseIdOfCluster YOKE_IPC3_NAME(MultiProc_setBaseIdOfCluster)
#define MultiProc_setLocalId YOKE_IPC3_NAME(MultiProc_setLocalId)
#define NameServer_Params_init YOKE_IPC3_NAME(NameServer_Params_init)
#define NameServer_add YOKE_IPC3_NAME(NameServer_add)
#define NameServer_addUInt32 YOKE_IPC3_NAME(NameServer_addUInt32)
#define NameServer_create YOKE_IPC3_NAME(NameServer_create)
#define NameServer_delete YOKE_IPC3_NAME(NameServer_delete)
#define NameServer_get YOKE_IPC3_NAME(NameServer_get)
#define NameServer_getHandle YOKE_IPC3_NAME(NameServer_getHandle)
#define NameServer_getLocal YOKE_IPC3_NAME(NameServer_getLocal)
#define NameServer_getLocalUInt32 YOKE_IPC3_NAME(NameServer_getLocalUInt32)
#define NameServer_getUInt32 YOKE_IPC3_NAME(NameServer_getUInt32)
#define NameServer_match YOKE_IPC3_NAME(NameServer_match)
#define NameServer_remove YOKE_IPC3_NAME(NameServer_remove)
#define NameServer_removeEntry YOKE_IPC3_NAME(NameServer_removeEntry)
#endif

#endif
