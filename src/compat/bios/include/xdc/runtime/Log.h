/* Each record that its module's mask lets through becomes a line of standard output. */
#ifndef xdc_runtime_Log__include
#define xdc_runtime_Log__include

#include <xdc/runtime/Diags.h>

YOKE_XDC_BEGIN

/* `kind` and `file` may be NULL. */
Void yoke_bios_log(const Registry_Desc *module, CString kind, CString file, Int line, CString format, ...);

#ifdef xdc_runtime_Log_DISABLE_ALL
#define YOKE_LOG(wanted, ...) ((void)0)
#else
#define YOKE_LOG(wanted, ...) ((wanted) ? yoke_bios_log(YOKE_XDC_MODULE, __VA_ARGS__) : (void)0)
#endif

/* A mask of 0 always logs. So does a problem in a module that was never added to the registry. */
#define YOKE_LOG_PRINT(mask, ...) YOKE_LOG((mask) == 0 || Diags_query(mask), NULL, NULL, 0, __VA_ARGS__)
#define YOKE_LOG_INFO(...) YOKE_LOG(Diags_query(Diags_INFO), NULL, __FILE__, __LINE__, __VA_ARGS__)
#define YOKE_LOG_PROBLEM(kind, ...) \
    YOKE_LOG(Diags_query(Diags_STATUS) || !YOKE_XDC_MODULE->modName, kind, __FILE__, __LINE__, __VA_ARGS__)

#define Log_print0(mask, format) YOKE_LOG_PRINT(mask, format)
#define Log_print1(mask, format, a) YOKE_LOG_PRINT(mask, format, (IArg)(a))
#define Log_print2(mask, format, a, b) YOKE_LOG_PRINT(mask, format, (IArg)(a), (IArg)(b))
#define Log_print3(mask, format, a, b, c) YOKE_LOG_PRINT(mask, format, (IArg)(a), (IArg)(b), (IArg)(c))
#define Log_print4(mask, format, a, b, c, d) \
    YOKE_LOG_PRINT(mask, format, (IArg)(a), (IArg)(b), (IArg)(c), (IArg)(d))
#define Log_print5(mask, format, a, b, c, d, e) \
    YOKE_LOG_PRINT(mask, format, (IArg)(a), (IArg)(b), (IArg)(c), (IArg)(d), (IArg)(e))
#define Log_print6(mask, format, a, b, c, d, e, f) \
    YOKE_LOG_PRINT(mask, format, (IArg)(a), (IArg)(b), (IArg)(c), (IArg)(d), (IArg)(e), (IArg)(f))

#define Log_info0(format) YOKE_LOG_INFO(format)
#define Log_info1(format, a) YOKE_LOG_INFO(format, (IArg)(a))
#define Log_info2(format, a, b) YOKE_LOG_INFO(format, (IArg)(a), (IArg)(b))
#define Log_info3(format, a, b, c) YOKE_LOG_INFO(format, (IArg)(a), (IArg)(b), (IArg)(c))
#define Log_info4(format, a, b, c, d) YOKE_LOG_INFO(format, (IArg)(a), (IArg)(b), (IArg)(c), (IArg)(d))
#define Log_info5(format, a, b, c, d, e) \
    YOKE_LOG_INFO(format, (IArg)(a), (IArg)(b), (IArg)(c), (IArg)(d), (IArg)(e))

#define Log_warning0(format) YOKE_LOG_PROBLEM("WARNING", format)
#define Log_warning1(format, a) YOKE_LOG_PROBLEM("WARNING", format, (IArg)(a))
#define Log_warning2(format, a, b) YOKE_LOG_PROBLEM("WARNING", format, (IArg)(a), (IArg)(b))
#define Log_warning3(format, a, b, c) YOKE_LOG_PROBLEM("WARNING", format, (IArg)(a), (IArg)(b), (IArg)(c))
#define Log_warning4(format, a, b, c, d) \
    YOKE_LOG_PROBLEM("WARNING", format, (IArg)(a), (IArg)(b), (IArg)(c), (IArg)(d))
#define Log_warning5(format, a, b, c, d, e) \
    YOKE_LOG_PROBLEM("WARNING", format, (IArg)(a), (IArg)(b), (IArg)(c), (IArg)(d), (IArg)(e))

#define Log_error0(format) YOKE_LOG_PROBLEM("ERROR", format)
#define Log_error1(format, a) YOKE_LOG_PROBLEM("ERROR", format, (IArg)(a))
#define Log_error2(format, a, b) YOKE_LOG_PROBLEM("ERROR", format, (IArg)(a), (IArg)(b))
#define Log_error3(format, a, b, c) YOKE_LOG_PROBLEM("ERROR", format, (IArg)(a), (IArg)(b), (IArg)(c))
#define Log_error4(format, a, b, c, d) \
    YOKE_LOG_PROBLEM("ERROR", format, (IArg)(a), (IArg)(b), (IArg)(c), (IArg)(d))
#define Log_error5(format, a, b, c, d, e) \
    YOKE_LOG_PROBLEM("ERROR", format, (IArg)(a), (IArg)(b), (IArg)(c), (IArg)(d), (IArg)(e))

YOKE_XDC_END

#endif
