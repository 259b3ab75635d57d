/* Refuses copies whose result would depend on the engine. */
#include <yoke/memory.h>

#include "memory/dma_channel.h"

struct rows {
    uintptr_t start, last; /* the first and the last byte */
    size_t pitch;
};

static bool measure(const yoke_dma_copy *copy, const void *address, size_t pitch, struct rows *rows)
{
    uintptr_t reach;
    *rows = (struct rows){.start = (uintptr_t)address, .pitch = pitch};
    if (!address || __builtin_mul_overflow(dma_rows(copy) - 1, pitch, &reach) ||
        __builtin_add_overflow(reach, copy->size - 1, &reach) ||
        __builtin_add_overflow(reach, rows->start, &rows->last))
        return false;
    return !yoke_memory_of(address) || yoke_memory_of((const char *)address + reach);
}

/* Rows may interleave, as when one half of a picture is copied to the other. */
static bool overlap(const yoke_dma_copy *copy, struct rows one, struct rows other)
{
    if (one.last < other.start || other.last < one.start)
        return false;
    for (size_t left = dma_rows(copy), other_left = left; left && other_left;) {
        if (one.start + copy->size <= other.start) {
            one.start += one.pitch;
            left--;
        } else if (other.start + copy->size <= one.start) {
            other.start += other.pitch;
            other_left--;
        } else {
            return true;
        }
    }
    return false;
}

static bool can_be_made(const yoke_dma_copy *copy)
{
    struct rows to, from;
    return !copy->size || ((copy->rows <= 1 || copy->to_pitch >= copy->size) &&
                           measure(copy, copy->to, copy->to_pitch, &to) &&
                           measure(copy, copy->from, copy->from_pitch, &from) && !overlap(copy, to, from));
}

bool yoke_dma_is_valid(const yoke_dma_copy *copies, uint32_t count, const yoke_dma_options *options)
{
    if (options->tag >= YOKE_DMA_TAGS || (count && !copies))
        return false;
    for (uint32_t index = 0; index < count; index++) {
        if (!can_be_made(&copies[index]))
            return false;
    }
    return true;
}
