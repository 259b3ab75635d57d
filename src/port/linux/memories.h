/* Gives a process its core's memories at the board's addresses. */
#ifndef YOKE_PORT_LINUX_MEMORIES_H
#define YOKE_PORT_LINUX_MEMORIES_H

#include <stddef.h>
#include <stdint.h>

/* Maps the slices and reserves the regions' addresses, or ends the program. The table that `yoke cc --core`
 * generates has it called before any constructor. */
void yoke_port_map_memories(void);

/* The address that is reserved for the region at this offset in the system's memory file, or 0. */
uintptr_t yoke_port_reserved_address(int file, uint32_t offset, uint32_t size);

/* As munmap(), but a reserved address stays reserved. */
void yoke_port_unmap(void *address, size_t size);

#endif
