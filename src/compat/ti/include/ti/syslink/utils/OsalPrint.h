/* Printing to standard output. */
#ifndef YOKE_TI_SYSLINK_UTILS_OSALPRINT_H
#define YOKE_TI_SYSLINK_UTILS_OSALPRINT_H

#include <ti/yoke_side.h>

YOKE_TI_BEGIN

Void Osal_printf(const char *format, ...);

YOKE_TI_END

#endif
