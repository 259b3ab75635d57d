/* Runs the case that its argument names, on every core of the system. */
#include <assert.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <ti/csl/csl_bootcfgAux.h>
#include <ti/csl/csl_chip.h>
#include <ti/csl/csl_ipcAux.h>
#include <ti/csl/csl_semAux.h>
#include <ti/csl/src/intc/csl_intcAux.h>
#include <yoke/recovery.h>

#define REGISTERS(address) ((volatile Uint32 *)(address))
#define KICK REGISTERS(0x02620038)
#define NMIGR REGISTERS(0x02620200)
#define IPCGR REGISTERS(0x02620240)
#define IPCAR REGISTERS(0x02620280)
#define EVTFLAG REGISTERS(0x01800000)
#define EVTCLR REGISTERS(0x01800040)
#define INTMUX REGISTERS(0x01800100)
#define SEM REGISTERS(0x02640100)
#define ISEM REGISTERS(0x02640200)
#define QSEM REGISTERS(0x02640300)
#define SEMFLAGL REGISTERS(0x02640400)
#define SEMERR REGISTERS(0x02640500)

#define AWAIT(condition) \
    while (!(condition)) \
    usleep(100)

enum {
    CORES = 8,
    LAPS = 20,
    ADDITIONS = 300
};

#pragma DATA_SECTION(step, ".shared")
static volatile Uint32 step;
#pragma DATA_SECTION(counter, ".shared")
static volatile Uint32 counter = 1000;
#pragma DATA_SECTION(ready, ".shared")
static volatile Uint32 ready[CORES];

static volatile Uint32 calls, seen, csr_inside;

static void meet(Uint32 cores)
{
    Uint32 round = ++ready[DNUM];
    for (Uint32 core = 0; core < cores; core++)
        AWAIT(ready[core] >= round);
}

static interrupt void acknowledge(void)
{
    seen = IPCGR[DNUM];
    IPCAR[DNUM] = seen;
    csr_inside = CSR;
    calls++;
}

static void count(void *amount)
{
    calls += (Uint32)(uintptr_t)amount;
}

static CSL_IntcHandle plug(CSL_IntcEventId event, CSL_IntcParam vector, CSL_IntcEventHandler handler,
                           uintptr_t argument)
{
    static CSL_IntcEventHandlerRecord records[2];
    static CSL_IntcObj objects[16];
    static int plugged;
    if (!plugged++)
        assert(CSL_intcInit(&(CSL_IntcContext){records, 2}) == CSL_SOK);
    assert(CSL_intcGlobalNmiEnable() == CSL_SOK && CSL_intcGlobalEnable(NULL) == CSL_SOK);
    CSL_IntcHandle handle = CSL_intcOpen(&objects[vector], event, &vector, NULL);
    assert(CSL_intcPlugEventHandler(handle, &(CSL_IntcEventHandlerRecord){handler, (void *)argument}) ==
           CSL_SOK);
    assert(CSL_intcHwControl(handle, CSL_INTC_CMD_EVTENABLE, NULL) == CSL_SOK);
    return handle;
}

static void registers(void)
{
    IPCGR[2] = 0x21;
    CSL_IPC_genGEMInterrupt(2, 3);
    KICK[1] = 0x95A4F1E0;
    KICK[0] = 0x83E70B13;
    IPCGR[2] = 0x20;
    assert(IPCGR[2] == 0);
    KICK[1] = 0x95A4F1E0;
    IPCGR[2] = 0x20;
    IPCGR[2] = 0x8000000E;
    IPCGR[2] = 0;
    assert(IPCGR[2] == 0x80000020 && IPCAR[2] == 0x80000020 && IPCGR[1] == 0);
    assert(CSL_IPC_isGEMInterruptSourceSet(2, 27) == 1 && CSL_IPC_isGEMInterruptAckSet(2, 1) == 1);
    CSL_IPC_genHostInterrupt(5);
    assert(IPCGR[15] == 0x200 && CSL_IPC_isHostInterruptAckSet(5));
    CSL_BootCfgLockKicker();
    IPCGR[2] = 0x40;
    IPCAR[2] = 0x20;
    IPCAR[15] = 0x200;
    assert(IPCGR[2] == 0x80000000 && !CSL_IPC_isHostInterruptSourceSet(5));

    assert(TSCL == 0 && TSCH == 0);
    TSCL = 0;
    usleep(1000);
    Uint32 low = TSCL;
    assert(_itoll(TSCH, low) >= 1000000);
}

static void set_condition(int which, Uint32 holds)
{
    if (which == 0)
        CSR = (CSR & ~1U) | holds;
    else if (which == 1)
        IER = (IER & ~2U) | holds << 1;
    else if (which == 2)
        IER = (IER & ~0x200U) | holds << 9;
    else
        INTMUX[2] = (holds ? 91 : 50) << 8;
}

static void conditions(void)
{
    static void (*const vectors[16])(void) = {[1] = acknowledge, [9] = acknowledge};
    ISTP = (Uint32)(uintptr_t)vectors;
    CSL_BootCfgUnlockKicker();
    for (int which = 0; which < 4; which++)
        set_condition(which, 1);
    for (int missing = 0; missing < 4; missing++) {
        calls = 0;
        set_condition(missing, 0);
        IPCGR[0] = 0x11;
        IPCGR[0] = 0x21;
        assert(calls == 0 && IFR == (missing == 3 ? 0 : 0x200) && EVTFLAG[2] == 1U << 27);
        set_condition(missing, 1);
        assert(calls == 1 && seen == 0x30 && csr_inside == 2 && IFR == 0 && CSR & 1);
    }
    IPCGR[0] = 0x40;
    assert(calls == 1);
    IPCGR[0] |= 1;
    assert(calls == 2 && seen == 0x40);

    Uint32 before = _disable_interrupts();
    IPCGR[0] = 1;
    ICR = 0x200;
    NMIGR[0] = 1;
    assert(calls == 3);
    _restore_interrupts(before);
    set_condition(3, 0);
    IPCGR[0] = 1;
    EVTCLR[2] = 1U << 27;
    set_condition(3, 1);
    assert(calls == 3 && EVTFLAG[2] == 0);
}

static void append(void *digit)
{
    seen = seen * 10 + (Uint32)(uintptr_t)digit;
}

static void library(void)
{
    CSL_IntcHandle late = plug(40, 12, append, 2), early = plug(41, 5, append, 1);
    CSL_IntcGlobalEnableState state;
    CSL_intcGlobalDisable(&state);
    CSL_intcHwControl(late, CSL_INTC_CMD_EVTSET, NULL);
    CSL_intcHwControl(early, CSL_INTC_CMD_EVTSET, NULL);
    assert(state == 1 && CSL_chipReadReg(CSL_CHIP_IFR) == 0x1020);
    CSL_intcGlobalRestore(state);
    assert(seen == 12);

    CSL_intcHwControl(late, CSL_INTC_CMD_EVTDISABLE, NULL);
    CSL_intcHwControl(late, CSL_INTC_CMD_EVTDROPENABLE, NULL);
    CSL_intcEventSet(40);
    assert(EVTFLAG[3] == 0);
    CSL_intcEventSet(40);
    assert(EVTFLAG[3] == 1);
    CSL_intcHwControl(late, CSL_INTC_CMD_EVTCLEAR, NULL);
    CSL_intcHwControl(late, CSL_INTC_CMD_EVTENABLE, NULL);
    assert(seen == 12);

    CSL_IntcObj object;
    CSL_Status status;
    assert(!CSL_intcOpen(&object, 40, &(CSL_IntcParam){6}, &status) && status == CSL_ESYS_INUSE);
    assert(!CSL_intcOpen(&object, 42, &(CSL_IntcParam){3}, &status) && status == CSL_ESYS_INVPARAMS);
    assert(!CSL_intcOpen(&object, 128, &(CSL_IntcParam){6}, NULL));
    assert(CSL_intcOpen(&object, 2, &(CSL_IntcParam){6}, &status) && status == CSL_SOK);
    CSL_IntcEventHandlerRecord record = {count, (void *)1};
    assert(CSL_intcPlugEventHandler(&object, &record) == CSL_ESYS_OVFL);
    assert(CSL_intcClose(late) == CSL_SOK);
    assert(CSL_intcClose(late) == CSL_ESYS_BADHANDLE);
    assert(CSL_intcPlugEventHandler(&object, &record) == CSL_SOK);

    /* Event 2 combines the unmasked ones from 64 to 95. */
    CSL_intcHwControl(&object, CSL_INTC_CMD_EVTENABLE, NULL);
    CSL_intcEventSet(70);
    assert(calls == 0);
    CSL_intcEventEnable(70);
    assert(calls == 1);
}

static void pass_on(void *unused)
{
    (void)unused;
    acknowledge();
    assert(seen == 0x10U << (DNUM + CORES - 1) % CORES);
    if (DNUM != 0 || calls < LAPS)
        IPCGR[(DNUM + 1) % CORES] = 0x10U << DNUM | 1;
}

static void ring(void)
{
    assert(DNUM == (Uint32)yoke_core_self());
    plug(CSL_GEM_IPC_LOCAL, 4, pass_on, 0);
    CSL_BootCfgUnlockKicker();
    if (DNUM == 0)
        CSL_IPC_genGEMInterrupt(1, 0);
    while (calls < LAPS) {
        if (DNUM < 2)
            asm(" NOP 5");
        else
            asm(" IDLE");
    }
}

static void print_and_allocate(void *unused)
{
    (void)unused;
    char *volatile block = malloc(2000 + calls++ % 64 * 16);
    printf("%s\n", "handler");
    free(block);
}

static void printing(void)
{
    plug(CSL_GEM_IPC_LOCAL, 4, print_and_allocate, 0);
    CSL_BootCfgUnlockKicker();
    meet(2);
    while (DNUM == 1 && !step) {
        CSL_IPC_genGEMInterrupt(0, 0);
        usleep(20);
    }
    for (Uint32 turn = 0; DNUM == 0 && calls < 500; turn++) {
        char *volatile block = malloc(2000 + turn % 64 * 16);
        if (turn % 64 == 0)
            printf("main %u\n", DNUM);
        free(block);
    }
    step = 1;
}

static void host(void)
{
    plug(CSL_GEM_IPC_LOCAL, 4, count, 1);
    CSL_BootCfgUnlockKicker();
    assert(DNUM == (yoke_core_self() == 0 ? 8 : 0));
    if (DNUM == 8)
        CSL_IPC_genGEMInterrupt(0, 0);
    AWAIT(calls);
    if (DNUM == 0)
        CSL_IPC_genHostInterrupt(9);
    assert(DNUM == 0 || CSL_IPC_isHostInterruptSourceSet(9));
}

static void exclusion(void)
{
    meet(CORES);
    for (int turn = 0; turn < ADDITIONS; turn++) {
        while (!(DNUM % 2 ? SEM[31] & 1 : CSL_semAcquireDirect(31)))
            continue;
        Uint32 value = counter;
        assert(QSEM[31] == DNUM << 8);
        counter = value + 1;
        SEM[31] = 1;
    }
    meet(CORES);
    assert(counter == 1000 + CORES * ADDITIONS && CSL_semIsFree(31) && SEMERR[0] == 0);
}

static void expect_error(Uint32 code)
{
    assert(SEMERR[0] == (code | 7 << 3 | DNUM << 9));
    assert(CSL_semGetErrorCode() == code && CSL_semGetErrorSemaphoreNumber() == 7 &&
           CSL_semGetErrorFaultID() == DNUM);
    CSL_semClearError();
    assert(CSL_semGetErrorCode() == 0 && seen % 10 == 9);
    seen = 0;
}

/* The cores ask in the order 3, 2, 1. */
static void queueing(void)
{
    plug(CSL_GEM_SEMINTN, 4, count, 1);
    plug(CSL_GEM_SEMERRN, 5, append, 9);
    if (DNUM == 0) {
        CSL_semReleaseSemaphore(7);
        expect_error(1);
        assert(CSL_semAcquireCombined(7) == 1);
        assert(CSL_semAcquireDirect(7) == 0);
        expect_error(3);
        step = 1;
        AWAIT(step == 4);
        CSL_semReleaseSemaphore(7);
        return;
    }
    AWAIT(step == 4 - DNUM);
    SEM[7] = 1;
    expect_error(2);
    if (DNUM == 1)
        SEM[7] = 0;
    else
        assert(DNUM == 2 ? ISEM[7] == 0 : !CSL_semAcquireCombined(7));
    CSL_semAcquireIndirect(7);
    expect_error(4);
    step++;
    AWAIT(calls);
    assert(CSL_semGetResourceOwner(7) == DNUM && SEMFLAGL[DNUM] == 0x80 && counter++ == 1003 - DNUM);
    CSL_semClearFlags((Uint8)DNUM, 0x80);
    CSL_semReleaseSemaphore(7);

    CSL_semAcquireIndirect((Uint8)DNUM);
    assert(calls == 1 && CSL_semGetFlags((Uint8)DNUM) == 1U << DNUM);
    CSL_semSetEoi((Uint8)DNUM);
    assert(calls == 2);
    CSL_semReleaseSemaphore((Uint8)DNUM);
}

/* Core 1 is killed while it holds two semaphores, waits for a third and has an interrupt pending. */
static void death(void)
{
    yoke_life life;
    assert(yoke_core_life(1, &life) == 0);
    plug(CSL_GEM_SEMINTN, 4, count, 1);
    CSL_BootCfgUnlockKicker();
    if (DNUM == 0) {
        assert(CSL_semAcquireDirect(3));
        step = 1;
        AWAIT(step == 2);
        CSL_IPC_genGEMInterrupt(1, 4);
        CSL_semAcquireIndirect(1);
        step = 3;
        AWAIT(calls);
        AWAIT(step == 4);
        assert(CSL_semGetResourceOwner(1) == 0 && CSL_semAcquireDirect(2));
        CSL_semReleaseSemaphore(3);
        assert(CSL_semIsFree(3));
        CSL_IPC_genGEMInterrupt(1, 5);
        AWAIT(step == 5);
    } else if (life.boot == 1) {
        AWAIT(step == 1);
        assert(CSL_semAcquireDirect(1) && !CSL_semAcquireCombined(3));
        CSL_semAcquireIndirect(2);
        counter = 5;
        step = 2;
        AWAIT(step == 3);
        raise(SIGKILL);
    } else {
        plug(CSL_GEM_IPC_LOCAL, 5, count, 10);
        assert(calls == 0 && IPCGR[1] == 0 && CSL_semGetFlags(1) == 0 && counter == 5);
        step = 4;
        AWAIT(calls == 10);
        step = 5;
    }
}

static void memories(void)
{
    REGISTERS(0x0C000000)[DNUM] = DNUM + 1;
    REGISTERS(0x9FFFFF00)[DNUM] = DNUM + 2;
    *REGISTERS(0x00800100) = DNUM + 3;
    meet(CORES);
    for (Uint32 core = 0; core < CORES; core++) {
        assert(REGISTERS(0x0C000000)[core] == core + 1 && REGISTERS(0x9FFFFF00)[core] == core + 2);
        assert(*REGISTERS(0x10800100UL + core * 0x01000000UL) == core + 3);
    }
}

static void too_early(void)
{
    CSL_BootCfgUnlockKicker();
    CSL_IPC_genGEMInterrupt(0, 0);
    CSL_IntcObj object;
    CSL_intcHwControl(CSL_intcOpen(&object, 91, &(CSL_IntcParam){4}, NULL), CSL_INTC_CMD_EVTCLEAR, NULL);
    assert(IFR == 0 && *REGISTERS(0x02620020) == 0);
}

static void bad_core(void)
{
    CSL_IPC_genGEMInterrupt(8, 0);
}

static void crash(void)
{
    *REGISTERS(0x02630000) = IPCGR[0];
}

#define CASE(function)      \
    {                       \
#function, function \
    }

int main(int words, char **arguments)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {CASE(registers), CASE(conditions), CASE(library),  CASE(ring),  CASE(printing),
                 CASE(host),      CASE(exclusion),  CASE(queueing), CASE(death), CASE(memories),
                 CASE(too_early), CASE(bad_core),   CASE(crash)};
    for (size_t index = 0; words == 2 && index < sizeof cases / sizeof *cases; index++) {
        if (strcmp(arguments[1], cases[index].name) == 0) {
            cases[index].run();
            return 0;
        }
    }
    return 2;
}
