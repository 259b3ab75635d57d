/* The C library's string functions under other names. */
#ifndef YOKE_TI_SYSLINK_UTILS_STRING_H
#define YOKE_TI_SYSLINK_UTILS_STRING_H

#include <string.h>
#include <ti/yoke_side.h>

YOKE_TI_BEGIN

#define String_cat(s1, s2) strcat(s1, s2)
#define String_cpy(s1, s2) strcpy(s1, s2)
#define String_cmp(s1, s2) strcmp(s1, s2)
#define String_ncpy(s1, s2, n) strncpy(s1, s2, n)
#define String_ncmp(s1, s2, n) strncmp(s1, s2, n)
#define String_len(s) ((Int)strlen(s))

YOKE_TI_END

#endif
