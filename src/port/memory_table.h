/* The table that `yoke cc --core` links into a program. In any other program its address is NULL. */
#ifndef YOKE_PORT_MEMORY_TABLE_H
#define YOKE_PORT_MEMORY_TABLE_H

#include <yoke/memory.h>

extern const struct yoke_memory_table yoke_memory_table __attribute__((weak));

#endif
