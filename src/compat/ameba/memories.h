/* The DSP's fast memories, by their names in the board file. */
#ifndef YOKE_AMEBA_MEMORIES_H
#define YOKE_AMEBA_MEMORIES_H

#include <dsp_heap_types.h>
#include <yoke/memory.h>

static inline const char *name_of_type(MALLOC_TYPES type)
{
    static const char *const names[] = {[TYPE_DTCM0] = "DTCM0", [TYPE_DTCM1] = "DTCM1", [TYPE_SRAM] = "SRAM"};
    return names[type];
}

/* NULL in a program that was linked without it. */
static inline const yoke_memory *memory_of_type(MALLOC_TYPES type)
{
    return yoke_memory_find(name_of_type(type));
}

#endif
