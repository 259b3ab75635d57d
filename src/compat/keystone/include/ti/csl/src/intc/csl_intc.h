/* This core's interrupt controller. Calls that return a CSL_Status give CSL_SOK or a negative CSL_ESYS_
 * value. */
#ifndef YOKE_KEYSTONE_CSL_INTC_H
#define YOKE_KEYSTONE_CSL_INTC_H

#include <ti/csl/csl.h>

#define CSL_INTC_EVENTID_CNT 128
#define CSL_INTC_BADHANDLE 0

typedef int CSL_IntcEventId;

typedef enum {
    CSL_INTC_VECTID_NMI = 1,
    CSL_INTC_VECTID_4 = 4,
    CSL_INTC_VECTID_5,
    CSL_INTC_VECTID_6,
    CSL_INTC_VECTID_7,
    CSL_INTC_VECTID_8,
    CSL_INTC_VECTID_9,
    CSL_INTC_VECTID_10,
    CSL_INTC_VECTID_11,
    CSL_INTC_VECTID_12,
    CSL_INTC_VECTID_13,
    CSL_INTC_VECTID_14,
    CSL_INTC_VECTID_15
} CSL_IntcVectId;

typedef CSL_IntcVectId CSL_IntcParam;
typedef Uint32 CSL_IntcGlobalEnableState;
typedef Uint32 CSL_IntcEventEnableState;
typedef void (*CSL_IntcEventHandler)(void *);

typedef struct CSL_IntcEventHandlerRecord {
    CSL_IntcEventHandler handler;
    void *arg;
} CSL_IntcEventHandlerRecord;

typedef struct CSL_IntcContext {
    CSL_IntcEventHandlerRecord *eventhandlerRecord;
    Uint16 numEvtEntries; /* how many events may have a handler at once */
} CSL_IntcContext;

typedef struct CSL_IntcObj {
    CSL_IntcEventId eventId;
    CSL_IntcVectId vectId;
} CSL_IntcObj, *CSL_IntcHandle;

typedef enum {
    CSL_INTC_CMD_EVTDISABLE,
    CSL_INTC_CMD_EVTSET,
    CSL_INTC_CMD_EVTCLEAR,
    CSL_INTC_CMD_EVTDROPENABLE, /* from then on, an event that finds its input still pending raises event 96
                                 */
    CSL_INTC_CMD_EVTDROPDISABLE,
    CSL_INTC_CMD_EVTENABLE
} CSL_IntcHwControlCmd;

YOKE_KEYSTONE_EXTERN CSL_Status CSL_intcInit(CSL_IntcContext *context);
YOKE_KEYSTONE_EXTERN CSL_Status CSL_intcGlobalNmiEnable(void);
/* `previous` may be NULL. */
YOKE_KEYSTONE_EXTERN CSL_Status CSL_intcGlobalEnable(CSL_IntcGlobalEnableState *previous);
YOKE_KEYSTONE_EXTERN CSL_Status CSL_intcGlobalDisable(CSL_IntcGlobalEnableState *previous);
YOKE_KEYSTONE_EXTERN CSL_Status CSL_intcGlobalRestore(CSL_IntcGlobalEnableState previous);

/* Selects the event for an input from 4 to 15. NULL for a bad argument or an event that is open. `status` may
 * be NULL. */
YOKE_KEYSTONE_EXTERN CSL_IntcHandle CSL_intcOpen(CSL_IntcObj *object, CSL_IntcEventId event,
                                                 CSL_IntcParam *vector, CSL_Status *status);
YOKE_KEYSTONE_EXTERN CSL_Status CSL_intcClose(CSL_IntcHandle handle);
/* Copies the record. */
YOKE_KEYSTONE_EXTERN CSL_Status CSL_intcPlugEventHandler(CSL_IntcHandle handle,
                                                         CSL_IntcEventHandlerRecord *record);
YOKE_KEYSTONE_EXTERN CSL_Status CSL_intcHwControl(CSL_IntcHandle handle, CSL_IntcHwControlCmd command,
                                                  void *unused);
/* Puts an `interrupt void routine(void)` on an input, or on the NMI. */
YOKE_KEYSTONE_EXTERN CSL_Status CSL_intcHookIsr(CSL_IntcVectId vector, void *routine);

#endif
