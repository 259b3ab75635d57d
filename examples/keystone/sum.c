/* One image for all eight cores of a C6678. Core 0 fills an array and interrupts the others. Each of them
 * sums its part in its handler, adds that to a total under a hardware semaphore, and interrupts core 0. */
#include <stdio.h>

#include <c6x.h>
#include <ti/csl/csl_bootcfgAux.h>
#include <ti/csl/csl_cacheAux.h>
#include <ti/csl/csl_ipcAux.h>
#include <ti/csl/csl_semAux.h>
#include <ti/csl/src/intc/csl_intc.h>

#define CORES 8
#define PART 1024
#define TOTAL_SEMAPHORE 3

#pragma DATA_SECTION(samples, ".ddr")
#pragma DATA_ALIGN(samples, 128)
far Uint32 samples[CORES - 1][PART];

#pragma DATA_SECTION(total, ".msmc")
far Uint32 total;

/* Every core has its own. */
static volatile Uint32 heard;

static void add_own_part(void)
{
    Uint32 *part = samples[DNUM - 1], sum = 0;
    CACHE_invL2(part, sizeof samples[0], CACHE_WAIT);
    for (int index = 0; index < PART; index++)
        sum += part[index];

    while (!CSL_semAcquireDirect(TOTAL_SEMAPHORE))
        asm(" NOP 5");
    CACHE_invL1d(&total, sizeof total, CACHE_WAIT);
    total += sum;
    CACHE_wbL1d(&total, sizeof total, CACHE_WAIT);
    CSL_semReleaseSemaphore(TOTAL_SEMAPHORE);
}

/* Each core sends the source bit that has its own number. */
static void on_interrupt(void *unused)
{
    (void)unused;
    for (Uint32 sender = 0; sender < CORES; sender++) {
        if (!CSL_IPC_isGEMInterruptSourceSet(DNUM, sender))
            continue;
        CSL_IPC_clearGEMInterruptSource(DNUM, sender);
        if (DNUM != 0) {
            add_own_part();
            CSL_IPC_genGEMInterrupt(0, DNUM);
        }
        heard++;
    }
}

/* There is no CSL_INTC_CMD_EVTCLEAR, so an interrupt that came before this core was ready is still taken. */
static void listen(void)
{
    static CSL_IntcEventHandlerRecord records[1];
    static CSL_IntcContext context = {.eventhandlerRecord = records, .numEvtEntries = 1};
    static CSL_IntcObj object;
    CSL_IntcParam vector = CSL_INTC_VECTID_4;
    CSL_IntcEventHandlerRecord record = {on_interrupt, NULL};
    CSL_intcInit(&context);
    CSL_intcGlobalNmiEnable();
    CSL_intcGlobalEnable(NULL);
    CSL_IntcHandle handle = CSL_intcOpen(&object, CSL_GEM_IPC_LOCAL, &vector, NULL);
    CSL_intcPlugEventHandler(handle, &record);
    CSL_intcHwControl(handle, CSL_INTC_CMD_EVTENABLE, NULL);
}

int main(void)
{
    /* It stays unlocked: the kicker is one for the chip, so locking it would drop other cores' writes. */
    CSL_BootCfgUnlockKicker();
    listen();
    if (DNUM != 0) {
        while (!heard)
            asm(" IDLE");
        return 0;
    }

    Uint32 expected = 0;
    for (Uint32 index = 0; index < (CORES - 1) * PART; index++)
        expected += samples[index / PART][index % PART] = index;
    CACHE_wbL2(samples, sizeof samples, CACHE_WAIT);
    for (Uint32 core = 1; core < CORES; core++)
        CSL_IPC_genGEMInterrupt(core, 0);
    while (heard < CORES - 1)
        asm(" IDLE");

    CACHE_invL1d(&total, sizeof total, CACHE_WAIT);
    printf("seven cores summed %u; one core gets %u\n", total, expected);
    return total != expected;
}
