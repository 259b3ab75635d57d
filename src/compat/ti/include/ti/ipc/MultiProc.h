/* Processors: the cores of the system file, in its order. */
#ifndef YOKE_TI_IPC_MULTIPROC_H
#define YOKE_TI_IPC_MULTIPROC_H

#include <ti/yoke_side.h>

YOKE_TI_BEGIN

#define MultiProc_S_BUSY 2
#define MultiProc_S_ALREADYSETUP 1
#define MultiProc_S_SUCCESS 0
#define MultiProc_E_FAIL (-1)
#define MultiProc_E_INVALIDARG (-2)
#define MultiProc_E_MEMORY (-3)
#define MultiProc_E_ALREADYEXISTS (-4)
#define MultiProc_E_NOTFOUND (-5)
#define MultiProc_E_TIMEOUT (-6)
#define MultiProc_E_INVALIDSTATE (-7)
#define MultiProc_E_OSFAILURE (-8)
#define MultiProc_E_RESOURCE (-9)
#define MultiProc_E_RESTART (-10)

#define MultiProc_INVALIDID 0xFFFF

UInt16 MultiProc_self(Void);
UInt16 MultiProc_getId(String name);
String MultiProc_getName(UInt16 id);
UInt16 MultiProc_getNumProcessors(Void);

/* The system file fixes every id, so both setters give MultiProc_E_FAIL. */
Int MultiProc_setLocalId(UInt16 id);

#if !YOKE_TI_SYSLINK_LINUX
Int MultiProc_setBaseIdOfCluster(UInt16 baseId);
UInt16 MultiProc_getNumProcsInCluster(Void);
UInt16 MultiProc_getBaseIdOfCluster(Void);
UInt16 *MultiProc_getClusterProcList(Void);
#endif

YOKE_TI_END

#endif
