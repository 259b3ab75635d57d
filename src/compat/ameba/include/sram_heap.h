/* The older SDK's names for TYPE_SRAM of dsp_heap_types.h. A negative size or count gives NULL. */
#ifndef YOKE_AMEBA_SRAM_HEAP_H
#define YOKE_AMEBA_SRAM_HEAP_H

#include <yoke/types.h>

YOKE_BEGIN_DECLARATIONS

void *sram_malloc(int size);
void *sram_calloc(int count, int size);
void sram_free(void *block);
int sram_get_free_size(void);

YOKE_END_DECLARATIONS

#endif
