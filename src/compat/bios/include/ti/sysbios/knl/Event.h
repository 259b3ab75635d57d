/* Thirty-two flags that one task waits for. */
#ifndef ti_sysbios_knl_Event__include
#define ti_sysbios_knl_Event__include

#include <ti/sysbios/knl/Task.h>

YOKE_XDC_BEGIN

#define Event_Id_NONE 0u
#define Event_Id_00 0x1u
#define Event_Id_01 0x2u
#define Event_Id_02 0x4u
#define Event_Id_03 0x8u
#define Event_Id_04 0x10u
#define Event_Id_05 0x20u
#define Event_Id_06 0x40u
#define Event_Id_07 0x80u
#define Event_Id_08 0x100u
#define Event_Id_09 0x200u
#define Event_Id_10 0x400u
#define Event_Id_11 0x800u
#define Event_Id_12 0x1000u
#define Event_Id_13 0x2000u
#define Event_Id_14 0x4000u
#define Event_Id_15 0x8000u
#define Event_Id_16 0x10000u
#define Event_Id_17 0x20000u
#define Event_Id_18 0x40000u
#define Event_Id_19 0x80000u
#define Event_Id_20 0x100000u
#define Event_Id_21 0x200000u
#define Event_Id_22 0x400000u
#define Event_Id_23 0x800000u
#define Event_Id_24 0x1000000u
#define Event_Id_25 0x2000000u
#define Event_Id_26 0x4000000u
#define Event_Id_27 0x8000000u
#define Event_Id_28 0x10000000u
#define Event_Id_29 0x20000000u
#define Event_Id_30 0x40000000u
#define Event_Id_31 0x80000000u

typedef struct Event_Params {
    YOKE_XDC_INSTANCE;
} Event_Params;

typedef struct Event_Object {
    struct yoke_task *waiting;
    UInt posted;
    UInt all, any, *taken; /* of the task that waits */
} Event_Object, Event_Struct, *Event_Handle;

Void Event_Params_init(Event_Params *params);
Event_Handle Event_create(const Event_Params *params, Error_Block *eb);
Void Event_construct(Event_Struct *object, const Event_Params *params);
Void Event_delete(Event_Handle *handle);
Void Event_destruct(Event_Struct *object);
#define Event_handle(object) ((Event_Handle)(object))
#define Event_struct(handle) ((Event_Struct *)(handle))

/* Waits for every flag of `all` or one of `any`, and clears and returns those that matched. 0 on timeout. */
UInt Event_pend(Event_Handle event, UInt all, UInt any, UInt ticks);
Void Event_post(Event_Handle event, UInt flags);
UInt Event_getPostedEvents(Event_Handle event);

YOKE_XDC_END

#endif
