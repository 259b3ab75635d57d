/* The C library has no hooks, so yoke/instrument.h sends a program's calls of these functions here. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "model/hooks.h"

static void announce(const void *address, size_t size, enum access access, uintptr_t after)
{
    on_access(address, size, access, after);
}

#define READS(address, size) announce(address, size, ACCESS_READ, AFTER)
#define WRITES(address, size) announce(address, size, ACCESS_WRITE, AFTER)

/* Byte by byte, since each may bring in the line that says where the text ends. */
static size_t read_text(const char *text, size_t most, uintptr_t after)
{
    size_t length = 0;
    for (; length < most; length++) {
        announce(text + length, 1, ACCESS_READ, after);
        if (!text[length])
            break;
    }
    return length;
}

static void *copy(void *to, const void *from, size_t size, enum access by, uintptr_t after)
{
    announce(from, size, by | ACCESS_READ, after);
    announce(to, size, by | ACCESS_WRITE, after);
    return memmove(to, from, size);
}

/* Gives the end of the copy. */
static char *copy_text(char *to, const char *from, size_t most, uintptr_t after)
{
    size_t length = read_text(from, most, after);
    announce(to, length + 1, ACCESS_WRITE, after);
    memmove(to, from, length);
    to[length] = '\0';
    return to + length;
}

void *yoke_checked_memcpy(void *to, const void *from, size_t size)
{
    return copy(to, from, size, ACCESS_READ, AFTER);
}

void *yoke_checked_mempcpy(void *to, const void *from, size_t size)
{
    return (char *)copy(to, from, size, ACCESS_READ, AFTER) + size;
}

void *yoke_library_memcpy(void *to, const void *from, size_t size)
{
    return copy(to, from, size, ACCESS_BY_LIBRARY, AFTER);
}

void *yoke_checked_memset(void *to, int value, size_t size)
{
    WRITES(to, size);
    return memset(to, value, size);
}

void yoke_checked_bzero(void *to, size_t size)
{
    WRITES(to, size);
    memset(to, 0, size);
}

void *yoke_library_memset(void *to, int value, size_t size)
{
    announce(to, size, ACCESS_BY_LIBRARY | ACCESS_WRITE, AFTER);
    return memset(to, value, size);
}

int yoke_checked_memcmp(const void *one, const void *other, size_t size)
{
    READS(one, size);
    READS(other, size);
    return memcmp(one, other, size);
}

void *yoke_checked_memchr(const void *bytes, int wanted, size_t size)
{
    for (const unsigned char *byte = bytes; size; size--, byte++) {
        READS(byte, 1);
        if (*byte == (unsigned char)wanted)
            return (void *)byte;
    }
    return NULL;
}

size_t yoke_checked_strlen(const char *text)
{
    return read_text(text, SIZE_MAX, AFTER);
}

size_t yoke_checked_strnlen(const char *text, size_t most)
{
    return read_text(text, most, AFTER);
}

char *yoke_checked_strcpy(char *to, const char *from)
{
    copy_text(to, from, SIZE_MAX, AFTER);
    return to;
}

char *yoke_checked_stpcpy(char *to, const char *from)
{
    return copy_text(to, from, SIZE_MAX, AFTER);
}

char *yoke_checked_strncpy(char *to, const char *from, size_t size)
{
    read_text(from, size, AFTER);
    WRITES(to, size);
    return strncpy(to, from, size);
}

char *yoke_checked_strcat(char *to, const char *from)
{
    copy_text(to + read_text(to, SIZE_MAX, AFTER), from, SIZE_MAX, AFTER);
    return to;
}

char *yoke_checked_strncat(char *to, const char *from, size_t most)
{
    copy_text(to + read_text(to, SIZE_MAX, AFTER), from, most, AFTER);
    return to;
}

static int compare_texts(const char *one, const char *other, size_t most, uintptr_t after)
{
    for (size_t at = 0; at < most; at++) {
        announce(one + at, 1, ACCESS_READ, after);
        announce(other + at, 1, ACCESS_READ, after);
        if (one[at] != other[at] || !one[at])
            return (unsigned char)one[at] - (unsigned char)other[at];
    }
    return 0;
}

int yoke_checked_strcmp(const char *one, const char *other)
{
    return compare_texts(one, other, SIZE_MAX, AFTER);
}

int yoke_checked_strncmp(const char *one, const char *other, size_t most)
{
    return compare_texts(one, other, most, AFTER);
}

/* For calls that say only afterwards how much they wrote: the lines that they may write have to be there. */
static void fetch_for(void *to, size_t size)
{
    check_access(to, size, ACCESS_BY_LIBRARY, 0);
}

static int format(char *to, size_t size, uintptr_t after, const char *pattern, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, pattern, again);
    va_end(again);
    if (length < 0)
        return length;
    size = (size_t)length < size ? (size_t)length + 1 : size;
    announce(to, size, ACCESS_WRITE, after);
    return vsnprintf(to, size, pattern, arguments);
}

int yoke_checked_snprintf(char *to, size_t size, const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    int length = format(to, size, AFTER, pattern, arguments);
    va_end(arguments);
    return length;
}

int yoke_checked_sprintf(char *to, const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    int length = format(to, SIZE_MAX, AFTER, pattern, arguments);
    va_end(arguments);
    return length;
}

size_t yoke_checked_fread(void *to, size_t size, size_t count, FILE *file)
{
    fetch_for(to, size * count);
    size_t done = fread(to, size, count, file);
    WRITES(to, size * done);
    return done;
}

size_t yoke_checked_fwrite(const void *from, size_t size, size_t count, FILE *file)
{
    READS(from, size * count);
    return fwrite(from, size, count, file);
}
