/* Software interrupts: functions that run once per post, ahead of every task. */
#ifndef ti_sysbios_knl_Swi__include
#define ti_sysbios_knl_Swi__include

#include <xdc/runtime/Error.h>

YOKE_XDC_BEGIN

#define Swi_numPriorities 16

typedef Void (*Swi_FuncPtr)(UArg arg0, UArg arg1);

typedef struct Swi_Params {
    YOKE_XDC_INSTANCE;
    UArg arg0, arg1;
    UInt priority; /* 0 to 15; the default, ~0, is the highest */
    UInt trigger;
} Swi_Params;

typedef struct Swi_Object {
    struct yoke_task *task, *waiting;
    Swi_FuncPtr function;
    UArg arg0, arg1;
    UInt trigger, initial_trigger, running_trigger;
    Bool posted;
} Swi_Object, Swi_Struct, *Swi_Handle;

Void Swi_Params_init(Swi_Params *params);
Swi_Handle Swi_create(Swi_FuncPtr function, const Swi_Params *params, Error_Block *eb);
Void Swi_construct(Swi_Struct *object, Swi_FuncPtr function, const Swi_Params *params, Error_Block *eb);
Void Swi_delete(Swi_Handle *handle);
Void Swi_destruct(Swi_Struct *object);
#define Swi_handle(object) ((Swi_Handle)(object))
#define Swi_struct(handle) ((Swi_Struct *)(handle))

/* Posts that come before the function has started merge. The last two post when the trigger reaches 0. */
Void Swi_post(Swi_Handle swi);
Void Swi_or(Swi_Handle swi, UInt mask);
Void Swi_inc(Swi_Handle swi);
Void Swi_andn(Swi_Handle swi, UInt mask);
Void Swi_dec(Swi_Handle swi);

/* The running Swi, or NULL, and what its trigger was when it started. */
Swi_Handle Swi_self(Void);
UInt Swi_getTrigger(Void);

UInt Swi_disable(Void);
Void Swi_restore(UInt key);

YOKE_XDC_END

#endif
