/* The core's control registers: c6x.h, csl_chip.h and csl_tsc.h. */
#include <ti/csl/csl_chip.h>
#include <ti/csl/csl_tsc.h>
#include <yoke/wait.h>

#include "compat/keystone/controller.h"
#include "window/window.h"

#define WINDOW 0x01900000U /* unused on the chip; keystone.ld puts the registers' names there */

static struct controller *const controller = &yoke_keystone_controller;
static _Atomic uint64_t counter_start; /* 0 until it runs */
volatile unsigned int yoke_keystone_tsch;

void CSL_tscEnable(void)
{
    uint64_t stopped = 0;
    atomic_compare_exchange_strong(&counter_start, &stopped, yoke_now());
}

CSL_Uint64 CSL_tscRead(void)
{
    return counter_start ? yoke_now() - counter_start : 0;
}

static uint32_t read_counter(void)
{
    uint64_t cycles = CSL_tscRead();
    yoke_keystone_tsch = (uint32_t)(cycles >> 32);
    return (uint32_t)cycles;
}

/* Only the write that starts the counter has to be told from a read. Later ones have no effect. */
volatile unsigned int *yoke_keystone_tscl(void)
{
    static _Thread_local volatile unsigned int readings[8]; /* one expression may have several */
    static _Thread_local unsigned next;
    if (!counter_start)
        return (volatile unsigned int *)(uintptr_t)WINDOW + CSL_CHIP_TSCL;
    volatile unsigned int *reading = &readings[next++ % (sizeof readings / sizeof *readings)];
    *reading = read_counter();
    return reading;
}

Uint32 CSL_chipReadReg(CSL_ChipReg which)
{
    switch (which) {
    case CSL_CHIP_CSR:
        return controller->csr;
    case CSL_CHIP_IFR:
        return yoke_keystone_change(&controller->ifr, 0, 0);
    case CSL_CHIP_IER:
        return controller->ier;
    case CSL_CHIP_ISTP:
        return controller->istp;
    case CSL_CHIP_TSCL:
        return read_counter();
    case CSL_CHIP_TSCH:
        return yoke_keystone_tsch;
    case CSL_CHIP_DNUM:
        return yoke_keystone.number;
    case CSL_CHIP_ISR:
    case CSL_CHIP_ICR:
        return 0;
    }
    return yoke_keystone_unmodelled(WINDOW + 4 * which);
}

static void store(void *unused, uint32_t offset, uint32_t value, uint32_t lanes)
{
    (void)unused;
    switch (offset / 4) {
    case CSL_CHIP_CSR:
        yoke_keystone_change(&controller->csr, lanes, value & (GIE | PGIE));
        break;
    case CSL_CHIP_ISR:
        yoke_keystone_change(&controller->ifr, 0, value & MASKABLE);
        break;
    case CSL_CHIP_ICR:
        yoke_keystone_change(&controller->ifr, value & MASKABLE, 0);
        break;
    case CSL_CHIP_IER:
        yoke_keystone_change(&controller->ier, lanes & (MASKABLE | NMI), value & (MASKABLE | NMI));
        break;
    case CSL_CHIP_ISTP:
        yoke_keystone_change(&controller->istp, lanes, value);
        break;
    case CSL_CHIP_TSCL:
        CSL_tscEnable();
        break;
    default: /* read-only */
        break;
    }
}

Uint32 CSL_chipWriteReg(CSL_ChipReg which, Uint32 value)
{
    uint32_t before = CSL_chipReadReg(which);
    store(NULL, 4 * which, value, UINT32_MAX);
    return before;
}

static uint32_t load(void *unused, uint32_t offset)
{
    (void)unused;
    return CSL_chipReadReg((CSL_ChipReg)(offset / 4));
}

YOKE_WINDOW(yoke_keystone_control_window, .name = "the control registers", .address = WINDOW,
            .size = 4 * CSL_CHIP_TSCH, .load = load, .store = store);

unsigned int _disable_interrupts(void)
{
    return yoke_keystone_change(&controller->csr, GIE, 0);
}

unsigned int _enable_interrupts(void)
{
    return yoke_keystone_change(&controller->csr, 0, GIE);
}

void _restore_interrupts(unsigned int csr)
{
    yoke_keystone_change(&controller->csr, GIE, csr & GIE);
}

static unsigned int before_dint;

void yoke_keystone_dint(void)
{
    before_dint = _disable_interrupts();
}

void yoke_keystone_rint(void)
{
    _restore_interrupts(before_dint);
}
