/* csl_intc.h and csl_intcAux.h. */
#include <ti/csl/src/intc/csl_intcAux.h>

#include "compat/keystone/controller.h"

static struct controller *const controller = &yoke_keystone_controller;
static CSL_IntcHandle opened[CSL_INTC_EVENTID_CNT];
static uint32_t handlers_allowed;
static uint32_t ever_enabled; /* by input */

CSL_Status CSL_intcInit(CSL_IntcContext *context)
{
    if (!context || context->numEvtEntries > CSL_INTC_EVENTID_CNT ||
        (context->numEvtEntries && !context->eventhandlerRecord))
        return CSL_ESYS_INVPARAMS;
    handlers_allowed = context->numEvtEntries;
    for (uint32_t word = 0; word < EVENT_WORDS; word++)
        yoke_keystone_change_masks(word, 0, UINT32_MAX);
    for (size_t event = 0; event < CSL_INTC_EVENTID_CNT; event++)
        opened[event] = NULL;
    return CSL_SOK;
}

CSL_Status CSL_intcGlobalNmiEnable(void)
{
    yoke_keystone_change(&controller->ier, 0, NMI);
    return CSL_SOK;
}

static CSL_Status tell_state(uint32_t csr, CSL_IntcGlobalEnableState *previous)
{
    if (previous)
        *previous = csr & GIE;
    return CSL_SOK;
}

CSL_Status CSL_intcGlobalEnable(CSL_IntcGlobalEnableState *previous)
{
    return tell_state(_enable_interrupts(), previous);
}

CSL_Status CSL_intcGlobalDisable(CSL_IntcGlobalEnableState *previous)
{
    return tell_state(_disable_interrupts(), previous);
}

CSL_Status CSL_intcGlobalRestore(CSL_IntcGlobalEnableState previous)
{
    _restore_interrupts(previous);
    return CSL_SOK;
}

static bool is_maskable(CSL_IntcVectId vector)
{
    return vector >= CSL_INTC_VECTID_4 && vector <= CSL_INTC_VECTID_15;
}

static bool is_event(CSL_IntcEventId event)
{
    return event >= 0 && event < CSL_INTC_EVENTID_CNT;
}

static bool is_open(CSL_IntcHandle handle)
{
    return handle && is_event(handle->eventId) && is_maskable(handle->vectId) &&
           opened[handle->eventId] == handle;
}

CSL_IntcHandle CSL_intcOpen(CSL_IntcObj *object, CSL_IntcEventId event, CSL_IntcParam *vector,
                            CSL_Status *status)
{
    CSL_Status result = CSL_ESYS_INVPARAMS;
    if (object && vector && is_event(event) && is_maskable(*vector))
        result = opened[event] ? CSL_ESYS_INUSE : CSL_SOK;
    if (status)
        *status = result;
    if (result != CSL_SOK)
        return NULL;
    *object = (CSL_IntcObj){event, *vector};
    opened[event] = object;
    yoke_keystone_select(*vector, (uint32_t)event);
    return object;
}

static void set_handler(CSL_IntcEventId event, CSL_IntcEventHandlerRecord record)
{
    yoke_keystone_hold();
    controller->handlers[event] = record;
    yoke_keystone_resume();
}

CSL_Status CSL_intcClose(CSL_IntcHandle handle)
{
    if (!is_open(handle))
        return CSL_ESYS_BADHANDLE;
    if (controller->selected[handle->vectId] == handle->eventId) {
        CSL_intcInterruptDisable(handle->vectId);
        yoke_keystone_select(handle->vectId, handle->vectId);
    }
    set_handler(handle->eventId, (CSL_IntcEventHandlerRecord){0});
    opened[handle->eventId] = NULL;
    return CSL_SOK;
}

CSL_Status CSL_intcPlugEventHandler(CSL_IntcHandle handle, CSL_IntcEventHandlerRecord *record)
{
    if (!is_open(handle))
        return CSL_ESYS_BADHANDLE;
    if (!record)
        return CSL_ESYS_INVPARAMS;
    uint32_t others = 0;
    for (CSL_IntcEventId event = 0; event < CSL_INTC_EVENTID_CNT; event++)
        others += event != handle->eventId && controller->handlers[event].handler;
    if (others >= handlers_allowed)
        return CSL_ESYS_OVFL;
    set_handler(handle->eventId, *record);
    controller->routines[handle->vectId] = NULL;
    return CSL_SOK;
}

CSL_Status CSL_intcHookIsr(CSL_IntcVectId vector, void *routine)
{
    if (vector != CSL_INTC_VECTID_NMI && !is_maskable(vector))
        return CSL_ESYS_INVPARAMS;
    controller->routines[vector] = (void (*)(void))routine;
    return CSL_SOK;
}

/* A core whose set-up outlasts the sender's patience loses an interrupt here, and would then hang with no
 * clue. */
static void clear_pending(CSL_IntcHandle handle)
{
    uint32_t bit = 1U << handle->vectId;
    CSL_intcEventClear(handle->eventId);
    bool was_pending = yoke_keystone_change(&controller->ifr, bit, 0) & bit;
    if (was_pending && !(ever_enabled & bit) && handle->eventId == CSL_GEM_IPC_LOCAL) {
        ever_enabled |= bit;
        yoke_keystone_report(
            "core %u has cleared an interrupt that came before it was ready; make the sender wait for it",
            yoke_keystone.number);
    }
}

CSL_Status CSL_intcHwControl(CSL_IntcHandle handle, CSL_IntcHwControlCmd command, void *unused)
{
    (void)unused;
    if (!is_open(handle))
        return CSL_ESYS_BADHANDLE;
    uint32_t bit = 1U << handle->vectId;
    switch (command) {
    case CSL_INTC_CMD_EVTENABLE:
        CSL_intcInterruptEnable(handle->vectId);
        return CSL_SOK;
    case CSL_INTC_CMD_EVTDISABLE:
        CSL_intcInterruptDisable(handle->vectId);
        return CSL_SOK;
    case CSL_INTC_CMD_EVTSET:
        CSL_intcEventSet(handle->eventId);
        return CSL_SOK;
    case CSL_INTC_CMD_EVTCLEAR:
        clear_pending(handle);
        return CSL_SOK;
    case CSL_INTC_CMD_EVTDROPENABLE:
        yoke_keystone_change(&controller->detects_drops, 0, bit);
        return CSL_SOK;
    case CSL_INTC_CMD_EVTDROPDISABLE:
        yoke_keystone_change(&controller->detects_drops, bit, 0);
        return CSL_SOK;
    }
    return CSL_ESYS_INVCMD;
}

static uint32_t word_of(CSL_IntcEventId event)
{
    return yoke_keystone_checked("event", (uint32_t)event, CSL_INTC_EVENTID_CNT) / 32;
}

static uint32_t bit_of(CSL_IntcEventId event)
{
    return 1U << (uint32_t)event % 32;
}

void CSL_intcEventClear(CSL_IntcEventId event)
{
    yoke_keystone_clear_events(word_of(event), bit_of(event));
}

void CSL_intcEventSet(CSL_IntcEventId event)
{
    yoke_keystone_set_events(word_of(event), bit_of(event));
}

CSL_IntcEventEnableState CSL_intcEventEnable(CSL_IntcEventId event)
{
    return !(yoke_keystone_change_masks(word_of(event), bit_of(event), 0) & bit_of(event));
}

CSL_IntcEventEnableState CSL_intcEventDisable(CSL_IntcEventId event)
{
    return !(yoke_keystone_change_masks(word_of(event), 0, bit_of(event)) & bit_of(event));
}

static uint32_t input_bit(CSL_IntcVectId vector)
{
    return 1U << yoke_keystone_checked("interrupt", vector, INPUTS);
}

CSL_IntcEventEnableState CSL_intcInterruptEnable(CSL_IntcVectId vector)
{
    uint32_t bit = input_bit(vector);
    ever_enabled |= bit;
    return !!(yoke_keystone_change(&controller->ier, 0, bit & (MASKABLE | NMI)) & bit);
}

CSL_IntcEventEnableState CSL_intcInterruptDisable(CSL_IntcVectId vector)
{
    uint32_t bit = input_bit(vector);
    return !!(yoke_keystone_change(&controller->ier, bit & MASKABLE, 0) & bit);
}

void CSL_intcInterruptClear(CSL_IntcVectId vector)
{
    yoke_keystone_change(&controller->ifr, input_bit(vector) & MASKABLE, 0);
}
