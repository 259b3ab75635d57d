/* picolibc's standard streams, on the console. */
#include <stdio.h>

#include "port/bare/console.h"

static int flush(FILE *file)
{
    (void)file;
    yoke_console_flush();
    return 0;
}

static int put(char character, FILE *file)
{
    yoke_console_put((uint8_t)character, file == stderr ? YOKE_CONSOLE_STDERR : YOKE_CONSOLE_STDOUT);
    return (uint8_t)character;
}

static int get_nothing(FILE *file)
{
    (void)file;
    return _FDEV_EOF;
}

static FILE input = FDEV_SETUP_STREAM(NULL, get_nothing, NULL, _FDEV_SETUP_READ);
static FILE output = FDEV_SETUP_STREAM(put, NULL, flush, _FDEV_SETUP_WRITE);
static FILE errors = FDEV_SETUP_STREAM(put, NULL, flush, _FDEV_SETUP_WRITE);
FILE *const stdin = &input;
FILE *const stdout = &output;
FILE *const stderr = &errors;
