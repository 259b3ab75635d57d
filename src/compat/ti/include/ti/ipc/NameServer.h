/* Tables of names and values, which other processors can look up. */
#ifndef YOKE_TI_IPC_NAMESERVER_H
#define YOKE_TI_IPC_NAMESERVER_H

#include <ti/yoke_side.h>

YOKE_TI_BEGIN

#define NameServer_S_BUSY 2
#define NameServer_S_ALREADYSETUP 1
#define NameServer_S_SUCCESS 0
#define NameServer_E_FAIL (-1)
#define NameServer_E_INVALIDARG (-2)
#define NameServer_E_MEMORY (-3)
#define NameServer_E_ALREADYEXISTS (-4)
#define NameServer_E_NOTFOUND (-5)
#define NameServer_E_TIMEOUT (-6)
#define NameServer_E_INVALIDSTATE (-7)
#define NameServer_E_OSFAILURE (-8)
#define NameServer_E_RESOURCE (-9)
#define NameServer_E_RESTART (-10)
#define NameServer_E_NAMETOOLONG (-11)

#define NameServer_ALLOWGROWTH (~0)
#define NameServer_Params_MAXNAMELEN 16

typedef struct NameServer_Object *NameServer_Handle;

typedef struct NameServer_Params {
    UInt maxRuntimeEntries;
    Ptr tableHeap;
    Bool checkExisting;
    UInt maxValueLen;
    UInt maxNameLen;
} NameServer_Params;

Void NameServer_Params_init(NameServer_Params *params);
NameServer_Handle NameServer_create(String name, const NameServer_Params *params);
Int NameServer_delete(NameServer_Handle *handle);
NameServer_Handle NameServer_getHandle(String name);

Ptr NameServer_add(NameServer_Handle handle, String name, Ptr buf, UInt32 len);
Ptr NameServer_addUInt32(NameServer_Handle handle, String name, UInt32 value);
Int NameServer_remove(NameServer_Handle handle, String name);
Int NameServer_removeEntry(NameServer_Handle handle, Ptr entry);

Int NameServer_get(NameServer_Handle handle, String name, Ptr buf, UInt32 *len, UInt16 procId[]);
Int NameServer_getUInt32(NameServer_Handle handle, String name, Ptr buf, UInt16 procId[]);
Int NameServer_getLocal(NameServer_Handle handle, String name, Ptr buf, UInt32 *len);
Int NameServer_getLocalUInt32(NameServer_Handle handle, String name, Ptr buf);
Int NameServer_match(NameServer_Handle handle, String name, UInt32 *value);

YOKE_TI_END

#endif
