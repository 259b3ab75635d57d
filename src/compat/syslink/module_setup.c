/* The start-up calls of the private headers. All modules share one set-up, so they count that. */
#include "compat/ti/state.h"

#include <ti/syslink/inc/_GateMP.h>
#include <ti/syslink/inc/_HeapBufMP.h>
#include <ti/syslink/inc/_HeapMemMP.h>
#include <ti/syslink/inc/_Ipc.h>
#include <ti/syslink/inc/_ListMP.h>
#include <ti/syslink/inc/_MessageQ.h>
#include <ti/syslink/inc/_MultiProc.h>
#include <ti/syslink/inc/_NameServer.h>
#include <ti/syslink/inc/_Notify.h>
#include <ti/syslink/inc/_RingIO.h>
#include <ti/syslink/inc/_SharedRegion.h>
#include <ti/syslink/utils/MemoryOS.h>

#define UNLIMITED (~0u)
#define NAME_LENGTH (YOKE_TI_NAME_BYTES - 1)

#define DESTROY(Module)           \
    Int Module##_destroy(Void)    \
    {                             \
        return yoke_ti_destroy(); \
    }

#define PLAIN(Module)           \
    Int Module##_setup(Void)    \
    {                           \
        return yoke_ti_setup(); \
    }                           \
    DESTROY(Module)

#define CONFIGURED(Module, value)                     \
    Void Module##_getConfig(Module##_Config *config)  \
    {                                                 \
        if (config)                                   \
            *config = value;                          \
    }                                                 \
    Int Module##_setup(const Module##_Config *config) \
    {                                                 \
        (void)config;                                 \
        return yoke_ti_setup();                       \
    }                                                 \
    DESTROY(Module)

static MultiProc_Config processors(void)
{
    MultiProc_Config config = {.id = MultiProc_self()};
    for (UInt16 id = 0; id < MultiProc_getNumProcessors() && id < MultiProc_MAXPROCESSORS; id++)
        snprintf(config.nameList[config.numProcessors++], MultiProc_MAXNAMELENGTH, "%s",
                 MultiProc_getName(id));
    return config;
}

/* clang-format off */
PLAIN(NameServer)
PLAIN(GateMP)
PLAIN(MemoryOS)
CONFIGURED(Ipc, ((Ipc_Config){MultiProc_getNumProcessors()}))
CONFIGURED(MultiProc, processors())
CONFIGURED(SharedRegion, ((SharedRegion_Config){SharedRegion_getNumRegions(), TRUE, SharedRegion_getCacheLineSize(0)}))
CONFIGURED(Notify, ((Notify_Config){Notify_MAXEVENTS, UNLIMITED, 1, 5}))
CONFIGURED(MessageQ, ((MessageQ_Config){FALSE, YOKE_TI_MESSAGE_HEAPS, UNLIMITED, NAME_LENGTH}))
CONFIGURED(ListMP, ((ListMP_Config){UNLIMITED, NAME_LENGTH}))
CONFIGURED(RingIO, ((RingIO_Config){UNLIMITED, NAME_LENGTH}))
CONFIGURED(HeapMemMP, ((HeapMemMP_Config){UNLIMITED, NAME_LENGTH}))
CONFIGURED(HeapBufMP, ((HeapBufMP_Config){UNLIMITED, NAME_LENGTH, yoke_ti_setting("HeapBufMP.trackAllocs", false)}))
