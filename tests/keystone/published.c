/* Both topologies in the manner of programs for the board, which count on its timing: nobody waits for a core
 * to be set up, and every sender and handler locks the kicker behind itself. */
#include <c6x.h>
#include <stdio.h>
#include <string.h>
#include <ti/csl/src/intc/csl_intc.h>
#include <unistd.h>

#define KICK ((volatile unsigned *)0x02620038)
#define IPCGR ((volatile unsigned *)0x02620240)
#define IPCAR ((volatile unsigned *)0x02620280)

enum {
    ROUNDS = 200
};

static volatile unsigned received;

static void unlock(void)
{
    KICK[0] = 0x83E70B13;
    KICK[1] = 0x95A4F1E0;
}

static void lock(void)
{
    KICK[0] = 0;
    KICK[1] = 0;
}

static void send(unsigned first, unsigned last, unsigned source)
{
    unlock();
    for (unsigned core = first; core <= last; core++) {
        IPCGR[core] = 0x10U << source;
        IPCGR[core] |= 1;
    }
    lock();
}

static void acknowledge(void *unused)
{
    (void)unused;
    unlock();
    unsigned sources = IPCGR[DNUM];
    IPCAR[DNUM] = sources;
    lock();
    received += (unsigned)__builtin_popcount(sources);
}

static void set_up(void)
{
    static CSL_IntcEventHandlerRecord records[1];
    static CSL_IntcObj object;
    unlock();
    IPCAR[DNUM] = 0xFFFFFFF0;
    lock();
    CSL_intcInit(&(CSL_IntcContext){.eventhandlerRecord = records, .numEvtEntries = 1});
    CSL_intcGlobalNmiEnable();
    CSL_intcGlobalEnable(NULL);
    CSL_IntcHandle handle = CSL_intcOpen(&object, 91, &(CSL_IntcParam){CSL_INTC_VECTID_4}, NULL);
    CSL_intcPlugEventHandler(handle, &(CSL_IntcEventHandlerRecord){acknowledge, NULL});
    CSL_intcHwControl(handle, CSL_INTC_CMD_EVTCLEAR, NULL);
    CSL_intcHwControl(handle, CSL_INTC_CMD_EVTENABLE, NULL);
}

static void await(unsigned count)
{
    while (received < count)
        __asm__(" IDLE");
}

/* Late, so that some are set up by then and some are not. */
static void boot_the_others(void)
{
    usleep(20000);
    for (unsigned long core = 1; core < 8; core++)
        *(volatile unsigned *)(0x1087FFFC + 0x01000000 * core) = 0x00800000;
    send(1, 7, 27);
}

int main(int words, char **arguments)
{
    int is_chain = words > 1 && strcmp(arguments[1], "chain") == 0;
    usleep(DNUM * 5000);
    set_up();
    if (DNUM == 0 && is_chain)
        boot_the_others();
    for (unsigned round = 1; round <= ROUNDS; round++) {
        if (DNUM == 0) {
            send(1, is_chain ? 1 : 7, 0);
            await(is_chain ? round : 7 * round);
        } else {
            unsigned next = is_chain ? (DNUM + 1) % 8 : 0;
            await(round);
            send(next, next, DNUM);
        }
    }
    if (DNUM == 0)
        printf("%u answers\n", received);
    return received != (DNUM == 0 && !is_chain ? 7 * ROUNDS : ROUNDS);
}
