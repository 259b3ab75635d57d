/* Handlers print and allocate, and the C library cannot be entered twice. So an interrupt waits for the end
 * of these calls, to which the linker's --wrap leads. They are weak because the task scheduler wraps some of
 * the same. */
#include <stdarg.h>
#include <stdio.h>

#include "compat/keystone/controller.h"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parameter lists
#define HELD(type, name, parameters, arguments)         \
    type __real_##name parameters;                      \
    __attribute__((weak)) type __wrap_##name parameters \
    {                                                   \
        yoke_keystone_hold();                           \
        type result = __real_##name arguments;          \
        yoke_keystone_resume();                         \
        return result;                                  \
    }

#define FORMATTING(name, parameters, call)             \
    __attribute__((weak)) int __wrap_##name parameters \
    {                                                  \
        va_list list;                                  \
        va_start(list, format);                        \
        int result = call;                             \
        va_end(list);                                  \
        return result;                                 \
    }
// NOLINTEND(bugprone-macro-parentheses)

HELD(void *, malloc, (size_t size), (size))
HELD(void *, calloc, (size_t count, size_t size), (count, size))
HELD(void *, realloc, (void *block, size_t size), (block, size))
HELD(void *, memalign, (size_t alignment, size_t size), (alignment, size))
HELD(int, puts, (const char *text), (text))
HELD(int, putchar, (int letter), (letter))
HELD(int, putc, (int letter, FILE *file), (letter, file))
HELD(int, fputc, (int letter, FILE *file), (letter, file))
HELD(int, fputs, (const char *text, FILE *file), (text, file))
HELD(int, fflush, (FILE * file), (file))
HELD(size_t, fwrite, (const void *items, size_t size, size_t count, FILE *file), (items, size, count, file))
HELD(int, vprintf, (const char *format, va_list list), (format, list))
HELD(int, vfprintf, (FILE * file, const char *format, va_list list), (file, format, list))
HELD(int, __vfprintf_chk, (FILE * file, int level, const char *format, va_list list),
     (file, level, format, list))

FORMATTING(printf, (const char *format, ...), __wrap_vprintf(format, list))
FORMATTING(fprintf, (FILE * file, const char *format, ...), __wrap_vfprintf(file, format, list))
FORMATTING(__printf_chk, (int level, const char *format, ...),
           __wrap___vfprintf_chk(stdout, level, format, list))
FORMATTING(__fprintf_chk, (FILE * file, int level, const char *format, ...),
           __wrap___vfprintf_chk(file, level, format, list))

void __real_free(void *block);

__attribute__((weak)) void __wrap_free(void *block)
{
    yoke_keystone_hold();
    __real_free(block);
    yoke_keystone_resume();
}
