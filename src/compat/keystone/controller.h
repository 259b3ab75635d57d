/* This core's own part of the interrupt path: events, their selection for the inputs, and taking an
 * interrupt. */
#ifndef YOKE_COMPAT_KEYSTONE_CONTROLLER_H
#define YOKE_COMPAT_KEYSTONE_CONTROLLER_H

#include <ti/csl/src/intc/csl_intc.h>

#include "compat/keystone/chip.h"

enum {
    INPUTS = 16,
    FIRST_MASKABLE = 4,
    MASKABLE = 0xFFF0, /* in IER and IFR */
    NMI = 2,           /* the same */
    GIE = 1,           /* in CSR */
    PGIE = 2,
    EVENT_WORDS = CSL_INTC_EVENTID_CNT / 32
};

/* Atomic, because an interrupt or another thread may come between any two steps. */
struct controller {
    _Atomic uint32_t csr, ier, ifr, istp;
    _Atomic uint32_t flags[EVENT_WORDS], masks[EVENT_WORDS];
    _Atomic uint32_t unselected[EVENT_WORDS]; /* events that came while no input was theirs */
    _Atomic uint32_t detects_drops;           /* by input */
    _Atomic uint8_t selected[INPUTS];
    void (*_Atomic routines[INPUTS])(void);
    CSL_IntcEventHandlerRecord handlers[CSL_INTC_EVENTID_CNT];
    volatile bool is_handling;
};
extern struct controller yoke_keystone_controller;

void yoke_keystone_start_controller(void);

/* Turns what other cores have raised into flags. It comes before any look at, or clearing of, a flag. */
void yoke_keystone_take_pulses(void);

/* Has the main thread take whatever interrupt can be taken now. It comes after any change that may allow one.
 */
void yoke_keystone_reconsider(void);

/* These do both of the above for themselves. */
void yoke_keystone_set_events(uint32_t word, uint32_t events);
void yoke_keystone_clear_events(uint32_t word, uint32_t events);
void yoke_keystone_select(uint32_t input, uint32_t event);
/* Returns the register as it was. */
uint32_t yoke_keystone_change(_Atomic uint32_t *which, uint32_t clear, uint32_t set);
uint32_t yoke_keystone_change_masks(uint32_t word, uint32_t clear, uint32_t set);

/* Between these, which nest, no handler runs on this thread. They make no system call unless one has had to
 * wait. */
void yoke_keystone_hold(void);
void yoke_keystone_resume(void);

#endif
