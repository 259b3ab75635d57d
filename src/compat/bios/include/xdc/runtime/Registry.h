/* Modules that a program names at run time, so that each has its own log mask. */
#ifndef xdc_runtime_Registry__include
#define xdc_runtime_Registry__include

#include <xdc/runtime/Diags.h>

YOKE_XDC_BEGIN

typedef enum Registry_Result {
    Registry_SUCCESS,
    Registry_ALLOC_FAILED,
    Registry_ALREADY_ADDED,
    Registry_ALL_IDS_USED,
    Registry_NOT_FOUND
} Registry_Result;

/* Keeps `name` itself, not a copy. */
Registry_Result Registry_addModule(Registry_Desc *module, CString name);
Registry_Result Registry_removeModule(CString name);
Registry_Desc *Registry_findByName(CString name);

YOKE_XDC_END

#endif
