/* A lock among tasks that its holder may enter again. */
#ifndef ti_sysbios_gates_GateMutex__include
#define ti_sysbios_gates_GateMutex__include

#include <ti/sysbios/knl/Semaphore.h>

YOKE_XDC_BEGIN

typedef struct GateMutex_Params {
    YOKE_XDC_INSTANCE;
} GateMutex_Params;

typedef struct GateMutex_Object {
    Semaphore_Struct open;
    struct yoke_task *holder;
} GateMutex_Object, GateMutex_Struct, *GateMutex_Handle;

Void GateMutex_Params_init(GateMutex_Params *params);
GateMutex_Handle GateMutex_create(const GateMutex_Params *params, Error_Block *eb);
Void GateMutex_construct(GateMutex_Struct *object, const GateMutex_Params *params);
Void GateMutex_delete(GateMutex_Handle *handle);
Void GateMutex_destruct(GateMutex_Struct *object);
#define GateMutex_handle(object) ((GateMutex_Handle)(object))
#define GateMutex_struct(handle) ((GateMutex_Struct *)(handle))

IArg GateMutex_enter(GateMutex_Handle gate);
Void GateMutex_leave(GateMutex_Handle gate, IArg key);

YOKE_XDC_END

#endif
