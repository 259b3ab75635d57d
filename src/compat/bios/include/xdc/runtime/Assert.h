/* Define xdc_runtime_Assert_DISABLE_ALL to compile assertions out. */
#ifndef xdc_runtime_Assert__include
#define xdc_runtime_Assert__include

#include <xdc/runtime/Diags.h>
#include <xdc/runtime/Error.h>

YOKE_XDC_BEGIN

/* NULL, or a text for the report. */
typedef CString Assert_Id;

__attribute__((noreturn)) Void Assert_raise(CString file, Int line, CString condition, Assert_Id id);

#ifdef xdc_runtime_Assert_DISABLE_ALL
#define Assert_isTrue(condition, id) ((void)0)
#else
#define Assert_isTrue(condition, id) \
    ((condition) ? (void)0 : Assert_raise(__FILE__, __LINE__, #condition, (Assert_Id)(id)))
#endif

YOKE_XDC_END

#endif
