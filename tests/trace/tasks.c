/* Two tasks whose spans overlap, which on one track would not nest. */
#include <ti/sysbios/BIOS.h>
#include <ti/sysbios/knl/Task.h>
#include <xdc/std.h>

#include <yoke/yoke.h>

static Void work(UArg name, UArg ticks)
{
    static int finished;
    yoke_trace_begin((const char *)name);
    Task_sleep((UInt32)ticks);
    yoke_trace_mark((const char *)name, 0);
    yoke_trace_end();
    if (++finished == 2)
        BIOS_exit(0);
}

int main(void)
{
    if (yoke_attach() < 0)
        return 1;
    for (UArg index = 0; index < 2; index++) {
        Task_Params parameters;
        Task_Params_init(&parameters);
        parameters.arg0 = (UArg)(index ? "second" : "first");
        parameters.arg1 = 5 + 5 * index;
        Task_create(work, &parameters, NULL);
    }
    BIOS_start();
    return 1;
}
