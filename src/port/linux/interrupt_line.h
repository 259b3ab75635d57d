/* An interrupt line into one thread of another process: 32 pending bits in shared memory, and a signal that
 * makes that thread look at them. It needs no system, and any number of lines may exist. Every function here
 * is async-signal-safe and takes no lock, so a process may die anywhere in one.
 *
 * `boot` counts the receiver's lives, from 1. What was meant for an earlier life reads as nothing. */
#ifndef YOKE_PORT_LINUX_INTERRUPT_LINE_H
#define YOKE_PORT_LINUX_INTERRUPT_LINE_H

#include <signal.h>
#include <stdint.h>

/* Debuggers pass it on in silence, and it cannot hurt a process that has inherited a dead receiver's id. */
#define YOKE_LINE_SIGNAL SIGWINCH

/* Bits that belong to one life of a core. All zero is a valid start, here and for a line. */
struct yoke_latch {
    _Atomic uint64_t word;
};

uint32_t yoke_latch_read(const struct yoke_latch *latch, uint32_t boot);

/* Clears, then sets. Returns the bits as they were. */
uint32_t yoke_latch_change(struct yoke_latch *latch, uint32_t boot, uint32_t clear, uint32_t set);

struct yoke_interrupt_line {
    struct yoke_latch pending;
    _Atomic uint64_t receiver; /* its process and thread, or 0 */
};

/* From now on `handler` interrupts the calling thread after each raise; raises may merge. It does not nest. A
 * process has one handler. The caller should then look for bits that were raised earlier. */
void yoke_line_connect(struct yoke_interrupt_line *line, void (*handler)(int signal_number));

/* Sets pending bits, which may be none, and interrupts the receiver if there is one. Keeps errno. */
void yoke_line_raise(struct yoke_interrupt_line *line, uint32_t boot, uint32_t bits);

/* Returns the pending bits and clears them. */
uint32_t yoke_line_take(struct yoke_interrupt_line *line, uint32_t boot);

#endif
