#ifndef ti_sysbios_knl_Task__include
#define ti_sysbios_knl_Task__include

#include <ti/sysbios/BIOS.h>
#include <ti/sysbios/knl/Clock.h>
#include <ti/sysbios/knl/Queue.h>
#include <xdc/runtime/Assert.h>
#include <xdc/runtime/IHeap.h>
#include <xdc/runtime/Log.h>

YOKE_XDC_BEGIN

#define Task_numPriorities 16
#define Task_defaultStackSize ((SizeT)0x4000)

typedef Void (*Task_FuncPtr)(UArg arg0, UArg arg1);

typedef struct Task_Params {
    YOKE_XDC_INSTANCE;
    UArg arg0, arg1;
    Int priority; /* 0 to 15, or -1 for a task that is not to run yet */
    Ptr stack;    /* unused: a stack sized for a DSP is too small here, so Yoke allocates its own */
    SizeT stackSize;
    Ptr env;
    Bool vitalTaskFlag; /* FALSE: the program ends without waiting for this task */
} Task_Params;

typedef struct Task_Object {
    struct yoke_task *task;
    Task_FuncPtr function;
    UArg arg0, arg1;
    Ptr env;
    String name;
} Task_Object, Task_Struct, *Task_Handle;

typedef enum Task_Mode {
    Task_Mode_RUNNING,
    Task_Mode_READY,
    Task_Mode_BLOCKED,
    Task_Mode_TERMINATED,
    Task_Mode_INACTIVE
} Task_Mode;

typedef struct Task_Stat {
    Int priority;
    SizeT stackSize;
    Ptr env;
    Task_Mode mode;
} Task_Stat;

Void Task_Params_init(Task_Params *params);
Task_Handle Task_create(Task_FuncPtr function, const Task_Params *params, Error_Block *eb);
Void Task_construct(Task_Struct *object, Task_FuncPtr function, const Task_Params *params, Error_Block *eb);
Void Task_delete(Task_Handle *handle);
Void Task_destruct(Task_Struct *object);
#define Task_handle(object) ((Task_Handle)(object))
#define Task_struct(handle) ((Task_Struct *)(handle))

/* Sleeps for at least this many whole ticks. */
Void Task_sleep(UInt ticks);
Void Task_yield(Void);
__attribute__((noreturn)) Void Task_exit(Void);

/* NULL in main() and in a Swi. */
Task_Handle Task_self(Void);

/* Returns the priority that the task had. */
UInt Task_setPri(Task_Handle task, Int priority);
Int Task_getPri(Task_Handle task);
Task_Mode Task_getMode(Task_Handle task);
Void Task_stat(Task_Handle task, Task_Stat *stat);
Ptr Task_getEnv(Task_Handle task);
Void Task_setEnv(Task_Handle task, Ptr env);
String Task_Handle_name(Task_Handle task);

/* Keep other tasks, and Swis, from running. */
UInt Task_disable(Void);
Void Task_restore(UInt key);
Void Task_enable(Void);

YOKE_XDC_END

#endif
