/* This processor's table of regions. It starts out as the system file's. */
#ifndef YOKE_TI_IPC_SHAREDREGION_H
#define YOKE_TI_IPC_SHAREDREGION_H

#include <ti/yoke_side.h>

YOKE_TI_BEGIN

#define SharedRegion_S_BUSY 2
#define SharedRegion_S_ALREADYSETUP 1
#define SharedRegion_S_SUCCESS 0
#define SharedRegion_E_FAIL (-1)
#define SharedRegion_E_INVALIDARG (-2)
#define SharedRegion_E_MEMORY (-3)
#define SharedRegion_E_ALREADYEXISTS (-4)
#define SharedRegion_E_NOTFOUND (-5)
#define SharedRegion_E_TIMEOUT (-6)
#define SharedRegion_E_INVALIDSTATE (-7)
#define SharedRegion_E_OSFAILURE (-8)
#define SharedRegion_E_RESOURCE (-9)
#define SharedRegion_E_RESTART (-10)

#define SharedRegion_INVALIDREGIONID 0xFFFF

typedef Bits32 SharedRegion_SRPtr;

typedef struct SharedRegion_Entry {
    Ptr base;
    SizeT len;
    UInt16 ownerProcId;
    Bool isValid;
    Bool cacheEnable;
    SizeT cacheLineSize;
    Bool createHeap;
    String name;
} SharedRegion_Entry;

Void SharedRegion_entryInit(SharedRegion_Entry *entry);
Int SharedRegion_getEntry(UInt16 id, SharedRegion_Entry *entry);
Int SharedRegion_setEntry(UInt16 id, SharedRegion_Entry *entry);
Int SharedRegion_clearEntry(UInt16 id);
SharedRegion_Entry *SharedRegion_getEntryPtr(UInt16 id);

Ptr SharedRegion_getHeap(UInt16 id);
UInt16 SharedRegion_getId(Ptr addr);
UInt16 SharedRegion_getIdByName(String name);
UInt16 SharedRegion_getNumRegions(Void);
SizeT SharedRegion_getCacheLineSize(UInt16 id);
Bool SharedRegion_isCacheEnabled(UInt16 id);

Ptr SharedRegion_getPtr(SharedRegion_SRPtr srPtr);
SharedRegion_SRPtr SharedRegion_getSRPtr(Ptr addr, UInt16 id);
SharedRegion_SRPtr SharedRegion_invalidSRPtr(Void);
Bool SharedRegion_translateEnabled(Void);

YOKE_TI_END

#endif
