/* Two spinning cores interrupt each other in turn, from their handlers. Core 0 prints the nanoseconds of a
 * hop. */
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <ti/csl/csl_bootcfgAux.h>
#include <ti/csl/csl_ipcAux.h>
#include <ti/csl/src/intc/csl_intc.h>
#include <yoke/wait.h>

#define IPCGR ((volatile Uint32 *)0x02620240)
#define IPCAR ((volatile Uint32 *)0x02620280)

enum {
    WARM_UP = 500,
    TRIPS = 5000
};

#pragma DATA_SECTION(processes, ".shared")
static volatile pid_t processes[2];

static pid_t peer;
static volatile int received;
static yoke_time start;

static bool answers(void)
{
    if (++received == WARM_UP)
        start = yoke_now();
    return DNUM == 1 || received < WARM_UP + TRIPS;
}

static void on_signal(int number)
{
    if (answers())
        tgkill(peer, peer, number);
}

static void with_calls(void *unused)
{
    (void)unused;
    if (!CSL_IPC_isGEMInterruptSourceSet(DNUM, 1))
        return;
    CSL_IPC_clearGEMInterruptSource(DNUM, 1);
    CSL_BootCfgUnlockKicker();
    if (answers())
        CSL_IPC_genGEMInterrupt(!DNUM, 1);
}

static void with_pointers(void *unused)
{
    (void)unused;
    IPCAR[DNUM] = IPCGR[DNUM];
    if (answers())
        IPCGR[!DNUM] = 0x21;
}

int main(int count, char **arguments)
{
    const char *way = count > 1 ? arguments[1] : "csl";
    static CSL_IntcEventHandlerRecord record;
    static CSL_IntcObj object;
    record.handler = strcmp(way, "registers") == 0 ? with_pointers : with_calls;
    CSL_intcInit(&(CSL_IntcContext){&record, 1});
    CSL_intcGlobalNmiEnable();
    CSL_intcGlobalEnable(NULL);
    CSL_intcOpen(&object, CSL_GEM_IPC_LOCAL, &(CSL_IntcParam){CSL_INTC_VECTID_4}, NULL);
    CSL_intcPlugEventHandler(&object, &record);
    CSL_intcHwControl(&object, CSL_INTC_CMD_EVTENABLE, NULL);
    CSL_BootCfgUnlockKicker();
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_signal}, NULL);

    /* Core 1 shows itself last, so each knows the other before the first hop. */
    if (DNUM == 0)
        processes[0] = getpid();
    while (!(peer = processes[!DNUM]))
        continue;
    processes[DNUM] = getpid();

    if (DNUM == 0 && strcmp(way, "signal") == 0)
        tgkill(peer, peer, SIGUSR1);
    else if (DNUM == 0)
        CSL_IPC_genGEMInterrupt(1, 1);
    while (received < WARM_UP + TRIPS)
        continue;
    if (DNUM == 0)
        printf("%f\n", (double)(yoke_now() - start) / (2 * TRIPS));
    return 0;
}
