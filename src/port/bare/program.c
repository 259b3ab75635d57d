/* The life of a C program: arguments, constructors, main(), exit and abort. */
#include <picolibc.h>

#include <picotls.h>
#include <stdlib.h>
#include <unistd.h>

#include "port/bare/bare.h"
#include "port/bare/console.h"

int main(int count, char **arguments);
void __libc_init_array(void); /* picolibc's, in no header */

void yoke_bare_start(void)
{
    _set_tls(yoke_thread_data);
    const struct yoke_wire_console *console = yoke_console_open();
    if (!console)
        yoke_bare_halt();

    /* The last word stays zero, so every string ends. */
    uint32_t words[YOKE_CONSOLE_ARGUMENT_BYTES / 4 + 1] = {0};
    for (size_t i = 0; i < YOKE_CONSOLE_ARGUMENT_BYTES / 4; i++)
        words[i] = console->arguments[i];
    uint32_t announced = console->argument_count;
    if (announced > YOKE_CONSOLE_ARGUMENT_BYTES)
        announced = 0;

    char *arguments[announced + 1];
    uint32_t count = 0;
    char *text = (char *)words;
    for (size_t at = 0; count < announced && at < YOKE_CONSOLE_ARGUMENT_BYTES; at++) {
        arguments[count++] = &text[at];
        while (text[at] != '\0')
            at++;
    }
    arguments[count] = NULL;

    __libc_init_array();
    exit(main((int)count, arguments));
}

void _exit(int status)
{
    yoke_bare_end(YOKE_ENDING_EXIT, (uint32_t)status, 0);
}

void abort(void)
{
    /* The return address may belong to the next line or function; two bytes back is inside the call. */
    uintptr_t caller = (uintptr_t)__builtin_return_address(0) & ~(uintptr_t)1;
    yoke_bare_end(YOKE_ENDING_ABORT, 0, (uint32_t)caller - 2);
}
