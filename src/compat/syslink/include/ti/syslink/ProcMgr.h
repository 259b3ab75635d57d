/* Loading, starting and inspecting cores from a host process. docs/procmgr.md is the manual.
 *
 * A core's state belongs to the supervisor, so any process can continue what another began. Every function is
 * thread-safe. Those that return a status give E_INVALIDSTATE before SysLink_setup(), E_HANDLE for a handle
 * that is not open, E_INVALIDARG for another bad argument, and E_OSFAILURE if the supervisor is gone. */
#ifndef YOKE_TI_SYSLINK_PROCMGR_H
#define YOKE_TI_SYSLINK_PROCMGR_H

#ifdef __cplusplus
extern "C" {
#endif

#define ProcMgr_S_SETUP 5
#define ProcMgr_S_OPENHANDLE 4
#define ProcMgr_S_ALREADYEXISTS 3
#define ProcMgr_S_BUSY 2
#define ProcMgr_S_ALREADYSETUP 1
#define ProcMgr_S_SUCCESS 0
#define ProcMgr_E_FAIL (-1)
#define ProcMgr_E_INVALIDARG (-2)
#define ProcMgr_E_MEMORY (-3)
#define ProcMgr_E_ALREADYEXISTS (-4)
#define ProcMgr_E_NOTFOUND (-5)
#define ProcMgr_E_TIMEOUT (-6)
#define ProcMgr_E_INVALIDSTATE (-7)
#define ProcMgr_E_OSFAILURE (-8)
#define ProcMgr_E_RESOURCE (-9)
#define ProcMgr_E_RESTART (-10)
#define ProcMgr_E_HANDLE (-11)
#define ProcMgr_E_ACCESSDENIED (-12)
#define ProcMgr_E_TRANSLATE (-13)
#define ProcMgr_E_SYMBOLNOTFOUND (-14)
#define ProcMgr_E_MAP (-15)

typedef struct ProcMgr_Object *ProcMgr_Handle;

typedef enum {
    ProcMgr_State_Unknown,
    ProcMgr_State_Powered,
    ProcMgr_State_Reset,
    ProcMgr_State_Loaded,
    ProcMgr_State_Running,
    ProcMgr_State_Unavailable,
    ProcMgr_State_EndValue
} ProcMgr_State;

typedef enum {
    ProcMgr_BootMode_Boot,
    ProcMgr_BootMode_NoLoad_Pwr,
    ProcMgr_BootMode_NoLoad_NoPwr,
    ProcMgr_BootMode_NoBoot,
    ProcMgr_BootMode_EndValue
} ProcMgr_BootMode;

typedef enum {
    ProcMgr_AddrType_MasterKnlVirt,
    ProcMgr_AddrType_MasterUsrVirt,
    ProcMgr_AddrType_MasterPhys,
    ProcMgr_AddrType_SlaveVirt,
    ProcMgr_AddrType_SlavePhys,
    ProcMgr_AddrType_EndValue
} ProcMgr_AddrType;

typedef UInt32 ProcMgr_MapMask;
#define ProcMgr_MASTERKNLVIRT 1u
#define ProcMgr_MASTERUSRVIRT 2u
#define ProcMgr_SLAVEVIRT 4u

typedef struct ProcMgr_AttachParams {
    ProcMgr_BootMode bootMode;
    Ptr bootParams; /* no target has any */
} ProcMgr_AttachParams;

typedef struct ProcMgr_StartParams {
    UInt32 reserved;
} ProcMgr_StartParams;

typedef struct ProcMgr_AddrInfo {
    UInt32 addr[ProcMgr_AddrType_EndValue]; /* 0xFFFFFFFF where there is none */
    UInt32 size;
    Bool isCached;
    Bool isMapped;
    ProcMgr_MapMask mapMask;
    UInt16 refCount;
} ProcMgr_AddrInfo;

typedef struct ProcMgr_MappedMemEntry {
    ProcMgr_AddrInfo info;
    ProcMgr_AddrType srcAddrType;
    ProcMgr_MapMask mapMask;
    Bool inUse;
} ProcMgr_MappedMemEntry;

typedef struct ProcMgr_ProcInfo {
    ProcMgr_BootMode bootMode;
    UInt16 maxMemoryRegions;
    UInt16 numMemEntries;
    __extension__ ProcMgr_MappedMemEntry memEntries[0]; /* add room for ProcMgr_getMaxMemoryRegions() */
} ProcMgr_ProcInfo;

typedef struct ProcMgr_SectionInfo {
    UInt32 physicalAddress;
    UInt32 virtualAddress;
    UInt16 sectId;
    UInt32 size;
} ProcMgr_SectionInfo;

/* Counted in each process: a repeated open gives S_ALREADYEXISTS, and a close that leaves one S_OPENHANDLE.
 */
Int ProcMgr_open(ProcMgr_Handle *handlePtr, UInt16 procId);
Int ProcMgr_close(ProcMgr_Handle *handlePtr);

/* The defaults; `handle` may be NULL. */
Void ProcMgr_getAttachParams(ProcMgr_Handle handle, ProcMgr_AttachParams *params);
Void ProcMgr_getStartParams(ProcMgr_Handle handle, ProcMgr_StartParams *params);

/* Counted across processes: a repeated attach gives S_ALREADYSETUP, and a detach that leaves one S_BUSY.
 * `params` may be NULL. */
Int ProcMgr_attach(ProcMgr_Handle handle, ProcMgr_AttachParams *params);
Int ProcMgr_detach(ProcMgr_Handle handle);

/* main() gets `argc` and `argv` as they are. A bad image gives E_FAIL, with the cause on standard error. */
Int ProcMgr_load(ProcMgr_Handle handle, String imagePath, UInt32 argc, String *argv, Ptr params,
                 UInt32 *fileId);
Int ProcMgr_unload(ProcMgr_Handle handle, UInt32 fileId);

/* 0 if there is none. */
UInt32 ProcMgr_getLoadedFileId(ProcMgr_Handle handle);

Int ProcMgr_start(ProcMgr_Handle handle, ProcMgr_StartParams *params);
Int ProcMgr_stop(ProcMgr_Handle handle);

/* ProcMgr_State_Unknown also on failure. */
ProcMgr_State ProcMgr_getState(ProcMgr_Handle handle);

/* The commands are particular to a chip and no target has any, so this gives E_INVALIDARG. */
Int ProcMgr_control(ProcMgr_Handle handle, Int32 cmd, Ptr arg);

/* Give E_TRANSLATE, and 0 in `*numBytes`, unless the core has memory for all the bytes. */
Int ProcMgr_read(ProcMgr_Handle handle, UInt32 procAddr, UInt32 *numBytes, Ptr buffer);
Int ProcMgr_write(ProcMgr_Handle handle, UInt32 procAddr, UInt32 *numBytes, Ptr buffer);

/* Only regions have addresses on the master. Fails with E_TRANSLATE and NULL in `*dstAddr`. */
Int ProcMgr_translateAddr(ProcMgr_Handle handle, Ptr *dstAddr, ProcMgr_AddrType dstAddrType, Ptr srcAddr,
                          ProcMgr_AddrType srcAddrType);

/* For a part of a region; else E_MAP. Mapping fills in all of `addrInfo`. */
Int ProcMgr_map(ProcMgr_Handle handle, ProcMgr_MapMask mapMask, ProcMgr_AddrInfo *addrInfo,
                ProcMgr_AddrType srcAddrType);
Int ProcMgr_unmap(ProcMgr_Handle handle, ProcMgr_MapMask mapMask, ProcMgr_AddrInfo *addrInfo,
                  ProcMgr_AddrType srcAddrType);

/* 0 on failure. */
UInt32 ProcMgr_getMaxMemoryRegions(ProcMgr_Handle handle);
Int ProcMgr_getProcInfo(ProcMgr_Handle handle, ProcMgr_ProcInfo *procInfo);

/* These work from load to unload, and fail with E_SYMBOLNOTFOUND, or for a section E_NOTFOUND. A section's
 * data is that in the file. */
Int ProcMgr_getSymbolAddress(ProcMgr_Handle handle, UInt32 fileId, String symbolName, UInt32 *symValue);
Int ProcMgr_getSectionInfo(ProcMgr_Handle handle, UInt32 fileId, String sectionName,
                           ProcMgr_SectionInfo *sectionInfo);
Int ProcMgr_getSectionData(ProcMgr_Handle handle, UInt32 fileId, ProcMgr_SectionInfo *sectionInfo,
                           Ptr buffer);

#ifdef __cplusplus
}
#endif

#endif
