/* Each module's mask of what it logs. */
#ifndef xdc_runtime_Diags__include
#define xdc_runtime_Diags__include

#include <xdc/runtime/Error.h>

YOKE_XDC_BEGIN

typedef Bits16 Diags_Mask;

#define Diags_ENTRY 0x0001
#define Diags_EXIT 0x0002
#define Diags_LIFECYCLE 0x0004
#define Diags_INTERNAL 0x0008
#define Diags_ASSERT 0x0010
#define Diags_STATUS 0x0080
#define Diags_USER1 0x0100
#define Diags_USER2 0x0200
#define Diags_USER3 0x0400
#define Diags_USER4 0x0800
#define Diags_USER5 0x1000
#define Diags_USER6 0x2000
#define Diags_USER7 0x4000
#define Diags_INFO 0x4000
#define Diags_USER8 0x8000
#define Diags_ANALYSIS 0x8000
#define Diags_ALL 0xFF9F
#define Diags_ALL_LOGGING 0xFF87

typedef struct Registry_Desc {
    struct Registry_Desc *next;
    CString modName;
    Diags_Mask mask;
} Registry_Desc;

/* The module of every file that does not define Registry_CURDESC. */
extern Registry_Desc yoke_bios_main_module;

/* "Name+EX", "Name-F" or "Name=1". A name may end in '%' to match a prefix; ';' separates commands. */
Void Diags_setMask(CString control);

/* The declaration is local, so that it agrees with the program's own, be that static or not. */
#ifdef Registry_CURDESC
#define YOKE_XDC_MODULE                        \
    __extension__({                            \
        extern Registry_Desc Registry_CURDESC; \
        &Registry_CURDESC;                     \
    })
#else
#define YOKE_XDC_MODULE (&yoke_bios_main_module)
#endif

#define Diags_query(wanted) ((YOKE_XDC_MODULE->mask & (wanted)) != 0)

YOKE_XDC_END

#endif
