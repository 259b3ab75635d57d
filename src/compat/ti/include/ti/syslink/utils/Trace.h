/* Trace lines, which need SYSLINK_TRACE_ENABLE, and assertions, which need SYSLINK_BUILD_DEBUG. */
#ifndef YOKE_TI_SYSLINK_UTILS_TRACE_H
#define YOKE_TI_SYSLINK_UTILS_TRACE_H

#include <ti/syslink/utils/OsalPrint.h>
#include <ti/yoke_side.h>

YOKE_TI_BEGIN

#define GT_1CLASS 0x10000
#define GT_2CLASS 0x20000
#define GT_3CLASS 0x30000
#define GT_4CLASS 0x40000 /* errors */
#define GT_ENTER 0x50000
#define GT_LEAVE 0x60000

#define GT_TraceState_Disable 0
#define GT_TraceState_Enable 1
#define GT_TraceEnter_Disable 0
#define GT_TraceEnter_Enable 0x10
#define GT_TraceSetFailure_Disable 0
#define GT_TraceSetFailure_Enable 0x100

typedef enum GT_TraceType {
    GT_TraceType_User,
    GT_TraceType_Kernel
} GT_TraceType;

extern Int curTrace;

UInt32 yoke_ti_set_trace(UInt32 mask, GT_TraceType type);
Void yoke_ti_trace(UInt32 mask, UInt32 traceClass, const char *format, ...);
Void yoke_ti_trace_failure(UInt32 mask, const char *function, Int status, const char *message);

#define GT_setTrace(mask, type) yoke_ti_set_trace(mask, type)

#ifdef SYSLINK_TRACE_ENABLE
#define YOKE_TI_TRACE(mask, ...) yoke_ti_trace((UInt32)(mask), __VA_ARGS__)
#define GT_setFailureReason(mask, traceClass, function, status, message) \
    yoke_ti_trace_failure((UInt32)(mask), function, (Int)(status), message)
#else
#define YOKE_TI_TRACE(...) ((void)0)
#define GT_setFailureReason(mask, traceClass, function, status, message) ((void)0)
#endif

#define GT_0trace(mask, traceClass, format) YOKE_TI_TRACE(mask, traceClass, format)
#define GT_1trace(mask, traceClass, format, a) YOKE_TI_TRACE(mask, traceClass, format, a)
#define GT_2trace(mask, traceClass, format, a, b) YOKE_TI_TRACE(mask, traceClass, format, a, b)
#define GT_3trace(mask, traceClass, format, a, b, c) YOKE_TI_TRACE(mask, traceClass, format, a, b, c)
#define GT_4trace(mask, traceClass, format, a, b, c, d) YOKE_TI_TRACE(mask, traceClass, format, a, b, c, d)
#define GT_5trace(mask, traceClass, format, a, b, c, d, e) \
    YOKE_TI_TRACE(mask, traceClass, format, a, b, c, d, e)
#define GT_6trace(mask, traceClass, format, a, b, c, d, e, f) \
    YOKE_TI_TRACE(mask, traceClass, format, a, b, c, d, e, f)

#ifdef SYSLINK_BUILD_DEBUG
#define GT_assert(mask, condition) \
    ((condition) ? (void)0 : Osal_printf("%s:%d: assertion failed: %s\n", __FILE__, __LINE__, #condition))
#else
#define GT_assert(mask, condition) ((void)0)
#endif

YOKE_TI_END

#endif
