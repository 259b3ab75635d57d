/* BIOS and Hwi: the kernel as a whole. */
#include <ti/sysbios/hal/Hwi.h>
#include <ti/sysbios/knl/Task.h>
#include <xdc/runtime/System.h>
#include <xdc/runtime/Timestamp.h>

#include "tasks/tasks.h"

Void BIOS_exit(Int status)
{
    System_exit(status);
}

Void BIOS_getCpuFreq(Types_FreqHz *frequency)
{
    Timestamp_getFreq(frequency);
}

BIOS_ThreadType BIOS_getThreadType(Void)
{
    if (yoke_tasks_in_interrupt())
        return BIOS_ThreadType_Hwi;
    if (Task_self())
        return BIOS_ThreadType_Task;
    return Swi_self() ? BIOS_ThreadType_Swi : BIOS_ThreadType_Main;
}

UInt Hwi_disable(Void)
{
    return !yoke_tasks_hold();
}

Void Hwi_restore(UInt key)
{
    if (!key)
        yoke_tasks_hold();
    else if (!yoke_tasks_in_interrupt())
        yoke_tasks_release(false);
}

UInt Hwi_enable(Void)
{
    UInt key = Hwi_disable();
    Hwi_restore(TRUE);
    return key;
}
