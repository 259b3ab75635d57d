/* `yoke cc --instrument` puts this in front of every source; programs need not include it. It sends calls of
 * the C library's copying functions to the cache checker. Doing that in the assembler also catches the calls
 * that the compiler makes up, and leaves the linker's --wrap to others. */
#ifndef YOKE_INSTRUMENT_H
#define YOKE_INSTRUMENT_H

#if defined(__SANITIZE_THREAD__) && !defined(__ASSEMBLER__)
__asm__(
    ".irp name, memcpy, mempcpy, memset, bzero, memcmp, memchr, strlen, strnlen, strcpy, stpcpy, strncpy, "
    "strcat, strncat, strcmp, strncmp, sprintf, snprintf, fread, fwrite\n"
    ".set \\name, yoke_checked_\\name\n"
    ".endr\n"
    ".set memmove, yoke_checked_memcpy");
#endif

#endif
