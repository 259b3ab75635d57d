/* The C library copies and fills with unaligned accesses, and zeroes by cache lines. Device memory takes
 * neither. This file is built with YOKE_ALIGNED_NO_REDIRECT, since it calls the real functions. */
#include <yoke/aligned.h>

#include <stdint.h>
#include <string.h>

#include "port/port.h"

typedef volatile uint8_t byte;
typedef volatile uintptr_t __attribute__((may_alias)) word;

static bool is_aligned(const byte *address)
{
    return (uintptr_t)address % sizeof(word) == 0;
}

static void move_up(byte *to, const byte *from, size_t size)
{
    while (size) {
        for (; size >= sizeof(word) && is_aligned(to) && is_aligned(from); size -= sizeof(word)) {
            *(word *)to = *(const word *)from;
            to += sizeof(word);
            from += sizeof(word);
        }
        if (size) {
            *to++ = *from++;
            size--;
        }
    }
}

void *yoke_aligned_move(void *to, const void *from, size_t size)
{
    if (!yoke_port_is_in_device(to) && !yoke_port_is_in_device(from))
        return memmove(to, from, size);
    if ((uintptr_t)to - (uintptr_t)from >= size) {
        move_up(to, from, size);
        return to;
    }
    while (size--)
        ((byte *)to)[size] = ((const byte *)from)[size];
    return to;
}

void *yoke_aligned_set(void *to, int value, size_t size)
{
    if (!yoke_port_is_in_device(to))
        return memset(to, value, size);
    byte *next = to;
    for (; size && !is_aligned(next); size--)
        *next++ = (uint8_t)value;
    for (; size >= sizeof(word); size -= sizeof(word), next += sizeof(word))
        *(word *)next = UINTPTR_MAX / UINT8_MAX * (uint8_t)value;
    for (; size; size--)
        *next++ = (uint8_t)value;
    return to;
}

void *yoke_aligned_move_within(void *to, const void *from, size_t size, size_t room)
{
    return size > room ? __builtin___memmove_chk(to, from, size, room) : yoke_aligned_move(to, from, size);
}

void *yoke_aligned_set_within(void *to, int value, size_t size, size_t room)
{
    return size > room ? __builtin___memset_chk(to, value, size, room) : yoke_aligned_set(to, value, size);
}
