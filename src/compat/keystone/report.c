#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "compat/keystone/chip.h"

/* Not through stderr, whose lock the interrupted code may hold. */
void yoke_keystone_report(const char *format, ...)
{
    char text[1024], line[sizeof text + 16];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    (void)!write(STDERR_FILENO, line, (size_t)snprintf(line, sizeof line, "yoke: %s\n", text));
}

void yoke_keystone_give_up(const char *what, const char *why)
{
    yoke_keystone_report("cannot %s: %s", what, why);
    _exit(EXIT_FAILURE);
}

uint32_t yoke_keystone_checked(const char *what, uint32_t value, uint32_t count)
{
    if (value < count)
        return value;
    yoke_keystone_report("the C6678 has no %s %u; the last is %u", what, value, count - 1);
    abort();
}

uint32_t yoke_keystone_unmodelled(uint32_t address)
{
    static atomic_bool reported;
    if (!atomic_exchange(&reported, true))
        yoke_keystone_report(
            "the register at 0x%08X is not modelled; such registers read 0 and ignore writes", address);
    return 0;
}
