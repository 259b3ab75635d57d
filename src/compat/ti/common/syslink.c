#include "compat/ti/ti.h"

#include <stdlib.h>
#include <string.h>
#include <ti/syslink/SysLink.h>
#include <ti/syslink/utils/Trace.h>

/* Weak, because some programs define it. */
__attribute__((weak)) String SysLink_params;

static bool setting_in(const char *text, const char *name, bool value)
{
    size_t length = strlen(name);
    for (; text && *text; text += strcspn(text, ";")) {
        text += strspn(text, "; \t\n");
        if (strncmp(text, name, length) != 0 || text[length] != '=')
            continue;
        if (strncmp(text + length, "=TRUE", 5) == 0)
            value = true;
        else if (strncmp(text + length, "=FALSE", 6) == 0)
            value = false;
    }
    return value;
}

bool yoke_ti_setting(const char *name, bool otherwise)
{
    return YOKE_TI_BIOS ? otherwise
                        : setting_in(SysLink_params, name, setting_in(getenv("SL_PARAMS"), name, otherwise));
}

static Int trace_bits(const char *variable, Int unit, long most)
{
    const char *text = getenv(variable);
    long value = text ? strtol(text, NULL, 10) : 0;
    return value > 0 && value <= most ? (Int)value * unit : 0;
}

Void SysLink_setup(Void)
{
    if (!YOKE_TI_BIOS)
        curTrace |=
            trace_bits("TRACE", GT_TraceState_Enable, 1) | trace_bits("TRACEENTER", GT_TraceEnter_Enable, 1) |
            trace_bits("TRACEFAILURE", GT_TraceSetFailure_Enable, 1) | trace_bits("TRACECLASS", GT_1CLASS, 3);
    yoke_ti_setup();
}

Void SysLink_destroy(Void)
{
    /* A BIOS program goes on using the other modules. */
    if (!YOKE_TI_BIOS)
        yoke_ti_destroy();
}
