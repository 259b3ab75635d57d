/* BIOS_start() has a file to itself: interrupts wait for it only in a program that links it. */
#include <ti/sysbios/BIOS.h>

#include "tasks/tasks.h"

__attribute__((constructor(103))) static void disable_interrupts(void)
{
    yoke_tasks_hold();
}

Void BIOS_start(Void)
{
    yoke_tasks_run();
    BIOS_exit(0);
}
