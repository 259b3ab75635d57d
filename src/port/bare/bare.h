/* The run time for firmware without an operating system, as a target's start-up code sees it. It stands on
 * picolibc and port.h. It calls yoke_port_attach() before main(), and rings and sleeps after
 * yoke_port_detach(), so a port that uses it must allow both. */
#ifndef YOKE_PORT_BARE_BARE_H
#define YOKE_PORT_BARE_BARE_H

#include "port/bare/console_wire.h"

/* Runs the constructors and main(), then exits. It needs a stack, and the image as an ELF loader leaves it.
 * It neither copies .data nor clears .bss, so that what the host writes into a loaded core stays. */
_Noreturn void yoke_bare_start(void);

/* Tells the supervisor how the program ended, and halts. The fields of struct yoke_wire_ending explain the
 * arguments. It uses no variable, since a wild store may have hit any. */
_Noreturn void yoke_bare_end(enum yoke_ending kind, uint32_t detail, uint32_t pc);

/* The start-up code defines this: it stops the processor for good, with every interrupt off. */
_Noreturn void yoke_bare_halt(void);

/* The start-up code defines these two for a context's core, whose stack lies in the window. `bottom` is
 * aligned to 4 KiB, and the stack is kept above it. On rv32 only the first limit counts, and forbids the page
 * below it and the aligned 4 MiB before those that hold it. */
_Noreturn void yoke_bare_move_stack(char *top, void (*function)(void));
void yoke_bare_limit_stack(const char *bottom);

/* The port defines this if its start-up code needs it: the doorbell interrupt. */
void yoke_port_doorbell_interrupt(void);

/* From yoke_sections.ld. */
extern char yoke_stack_bottom[], yoke_stack_top[], yoke_fault_stack_top[];
extern char yoke_code_start[], yoke_code_end[], yoke_ram_end[], yoke_thread_data[];
extern char
    yoke_ordinary_end[]; /* from here to the end of RAM lie the slices of memories, which may hold code */

#endif
