/* What a firmware target's tasks.c defines for context.c. */
#ifndef YOKE_PORT_BARE_CONTEXT_H
#define YOKE_PORT_BARE_CONTEXT_H

#include "port/tasks.h"

/* Has the alarm and the doorbell call `interrupt`. */
void yoke_bare_route_interrupts(yoke_port_interrupt *interrupt);

/* Brackets a call of the scheduler that allows further interrupts; call both where none can come. A context
 * makes one such call at a time, or a storm would pile them up on its stack. So the first function gives
 * false if one is under way, having had the scheduler take note, and the second then gives true: call it
 * again. */
bool yoke_bare_begin_interrupt(void);
bool yoke_bare_end_interrupt(void);

/* Lays out an empty stack so that yoke_bare_swap() starts `entry` on it. Returns the stack pointer. */
void *yoke_bare_prepare_stack(uint32_t *bottom, uint32_t *top, void (*entry)(void));

/* Pushes the registers that a call must keep, saves the stack pointer, and pops them from another stack. */
void yoke_bare_swap(void **save, void *load);

#endif
