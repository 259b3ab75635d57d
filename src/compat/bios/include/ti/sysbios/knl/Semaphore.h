#ifndef ti_sysbios_knl_Semaphore__include
#define ti_sysbios_knl_Semaphore__include

#include <ti/sysbios/knl/Event.h>
#include <ti/sysbios/knl/Task.h>

YOKE_XDC_BEGIN

/* Tasks get a semaphore in the order in which they came, or in the last two modes by priority. */
typedef enum Semaphore_Mode {
    Semaphore_Mode_COUNTING,
    Semaphore_Mode_BINARY,
    Semaphore_Mode_COUNTING_PRIORITY,
    Semaphore_Mode_BINARY_PRIORITY
} Semaphore_Mode;

typedef struct Semaphore_Params {
    YOKE_XDC_INSTANCE;
    Semaphore_Mode mode;
} Semaphore_Params;

typedef struct Semaphore_Object {
    struct yoke_task *waiting;
    Int count;
    Semaphore_Mode mode;
} Semaphore_Object, Semaphore_Struct, *Semaphore_Handle;

Void Semaphore_Params_init(Semaphore_Params *params);
Semaphore_Handle Semaphore_create(Int count, const Semaphore_Params *params, Error_Block *eb);
Void Semaphore_construct(Semaphore_Struct *object, Int count, const Semaphore_Params *params);
Void Semaphore_delete(Semaphore_Handle *handle);
Void Semaphore_destruct(Semaphore_Struct *object);
#define Semaphore_handle(object) ((Semaphore_Handle)(object))
#define Semaphore_struct(handle) ((Semaphore_Struct *)(handle))

/* FALSE on timeout. Having to wait while interrupts are disabled, or inside one, ends the program. */
Bool Semaphore_pend(Semaphore_Handle semaphore, UInt ticks);
Void Semaphore_post(Semaphore_Handle semaphore);
Int Semaphore_getCount(Semaphore_Handle semaphore);
Void Semaphore_reset(Semaphore_Handle semaphore, Int count);

YOKE_XDC_END

#endif
