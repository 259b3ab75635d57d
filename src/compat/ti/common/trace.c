#include "compat/ti/ti.h"

#include <stdarg.h>
#include <stdio.h>
#include <ti/syslink/utils/Trace.h>

#define CLASS_BITS 0xF0000u

/* Weak, because some programs define it. */
__attribute__((weak)) Int curTrace;

Void Osal_printf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (format)
        vprintf(format, arguments);
    va_end(arguments);
    fflush(stdout);
}

/* There is no kernel part; its mask is only kept. */
UInt32 yoke_ti_set_trace(UInt32 mask, GT_TraceType type)
{
    static Int kernel_trace;
    Int *trace = type == GT_TraceType_User ? &curTrace : &kernel_trace;
    UInt32 old = (UInt32)*trace;
    *trace = (Int)mask;
    return old;
}

static bool shows(UInt32 mask, UInt32 traceClass)
{
    if (!(mask & GT_TraceState_Enable))
        return false;
    if (traceClass == GT_ENTER || traceClass == GT_LEAVE)
        return mask & GT_TraceEnter_Enable;
    return traceClass == GT_4CLASS || traceClass <= (mask & CLASS_BITS);
}

Void yoke_ti_trace(UInt32 mask, UInt32 traceClass, const char *format, ...)
{
    if (!shows(mask, traceClass))
        return;
    if (traceClass >= GT_ENTER)
        printf(traceClass == GT_ENTER ? "Entered " : "Leaving ");
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    Osal_printf("\n");
}

Void yoke_ti_trace_failure(UInt32 mask, const char *function, Int status, const char *message)
{
    if (mask & GT_TraceState_Enable && mask & GT_TraceSetFailure_Enable)
        Osal_printf("%s failed with status %d: %s\n", function, status, message);
}
