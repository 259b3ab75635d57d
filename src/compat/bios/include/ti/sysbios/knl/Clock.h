/* Time in ticks, and functions that run as interrupts after a number of them. */
#ifndef ti_sysbios_knl_Clock__include
#define ti_sysbios_knl_Clock__include

#include <ti/sysbios/BIOS.h>
#include <ti/sysbios/knl/Swi.h>

YOKE_XDC_BEGIN

/* Microseconds per tick: `tick_us` under `bios:` in the system file. */
extern const UInt32 Clock_tickPeriod;

/* Since the program started. */
UInt32 Clock_getTicks(Void);

typedef Void (*Clock_FuncPtr)(UArg argument);

typedef struct Clock_Params {
    YOKE_XDC_INSTANCE;
    Bool startFlag;
    UInt32 period; /* 0: once per start */
    UArg arg;
} Clock_Params;

typedef struct Clock_Object {
    UInt64 timer[4]; /* the scheduler's */
    UInt64 due;
    Clock_FuncPtr function;
    UArg arg;
    UInt32 timeout, period;
} Clock_Object, Clock_Struct, *Clock_Handle;

Void Clock_Params_init(Clock_Params *params);
Clock_Handle Clock_create(Clock_FuncPtr function, UInt timeout, const Clock_Params *params, Error_Block *eb);
Void Clock_construct(Clock_Struct *object, Clock_FuncPtr function, UInt timeout, const Clock_Params *params);
Void Clock_delete(Clock_Handle *handle);
Void Clock_destruct(Clock_Struct *object);
#define Clock_handle(object) ((Clock_Handle)(object))
#define Clock_struct(handle) ((Clock_Struct *)(handle))

Void Clock_start(Clock_Handle clock);
Void Clock_stop(Clock_Handle clock);
Bool Clock_isActive(Clock_Handle clock);
Void Clock_setTimeout(Clock_Handle clock, UInt32 timeout);
Void Clock_setPeriod(Clock_Handle clock, UInt32 period);
UInt32 Clock_getPeriod(Clock_Handle clock);
Void Clock_setFunc(Clock_Handle clock, Clock_FuncPtr function, UArg argument);

YOKE_XDC_END

#endif
