/* Output goes to the C library's standard output, and formats are that library's. */
#ifndef xdc_runtime_System__include
#define xdc_runtime_System__include

#include <xdc/runtime/Assert.h>
#include <xdc/runtime/Gate.h>

YOKE_XDC_BEGIN

#define System_STATUS_UNKNOWN 0xCAFE

typedef Void (*System_AtexitHandler)(Int status);

/* No other task or interrupt prints in the middle of one call. */
Int System_printf(CString format, ...);
Int System_vprintf(CString format, VaList arguments);
Int System_sprintf(Char *buffer, CString format, ...);
Int System_vsprintf(Char *buffer, CString format, VaList arguments);
Int System_snprintf(Char *buffer, SizeT size, CString format, ...);
Int System_vsnprintf(Char *buffer, SizeT size, CString format, VaList arguments);
Void System_putch(Char character);
Void System_flush(Void);

/* Every argument of these is an IArg, which the formats read as they do an Int or a pointer. */
#define System_aprintf System_printf
#define System_asprintf System_sprintf

/* Prints the text on standard error, and ends the program as abort() does. */
__attribute__((noreturn)) Void System_abort(CString text);
__attribute__((noreturn)) Void System_exit(Int status);

/* System_exit() and BIOS_exit() call up to eight handlers, the latest first. FALSE if there is no room. */
Bool System_atexit(System_AtexitHandler handler);

YOKE_XDC_END

#endif
