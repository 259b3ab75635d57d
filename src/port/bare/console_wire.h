/* The wire format of a firmware core's console: its arguments, its output and how it ended. The supervisor
 * clears and fills it before each boot. It works without yoke_attach(), and follows the rules of base/wire.h.
 */
#ifndef YOKE_PORT_BARE_CONSOLE_WIRE_H
#define YOKE_PORT_BARE_CONSOLE_WIRE_H

#include "base/wire.h"

#define YOKE_WIRE_VERSION_SECTION ".yoke.wire" /* of an image: one word, its YOKE_WIRE_VERSION */

#define YOKE_CONSOLE_ARGUMENT_BYTES 3840u
#define YOKE_CONSOLE_OUTPUT_BYTES 4096u

/* Both streams share the output ring, which keeps them in order. The escape, which UTF-8 never holds, is
 * followed by the stream that later bytes belong to, or by itself to stand for itself. */
enum {
    YOKE_CONSOLE_STDOUT,
    YOKE_CONSOLE_STDERR,
    YOKE_CONSOLE_ESCAPE = 0xFF,
};

enum yoke_ending {
    YOKE_ENDING_NONE,
    YOKE_ENDING_EXIT,
    YOKE_ENDING_ABORT,
    YOKE_ENDING_BAD_ACCESS,
    YOKE_ENDING_BAD_JUMP,
    YOKE_ENDING_STACK_OVERFLOW,
    YOKE_ENDING_MISALIGNED,
    YOKE_ENDING_BAD_INSTRUCTION,
    YOKE_ENDING_DIVISION,
    YOKE_ENDING_BREAKPOINT,
    YOKE_ENDING_EXCEPTION,
    YOKE_ENDINGS
};

struct yoke_wire_ending {
    uint32_t kind;   /* a yoke_ending; written last */
    uint32_t detail; /* the exit status, the address of a bad access or jump, or the exception's number */
    uint32_t pc;     /* in the instruction at fault; 0 if the processor did not keep it */
};

struct yoke_wire_console {
    /* Written by the supervisor. */
    YOKE_LINE yoke_word taken; /* counts bytes of output */
    yoke_word boot_seconds;    /* the time of day at the start, since 1970 */
    yoke_word boot_microseconds;
    yoke_word argument_count;
    YOKE_LINE yoke_word arguments[YOKE_CONSOLE_ARGUMENT_BYTES / 4]; /* each with its terminator */
    /* Written by the firmware. */
    YOKE_LINE yoke_word written; /* counts bytes of output */
    yoke_word stalls;            /* changes when the ring is full: asks for a ring back once it has room */
    volatile struct yoke_wire_ending ending;
    YOKE_LINE volatile uint8_t output[YOKE_CONSOLE_OUTPUT_BYTES];
};
YOKE_WIRE_SIZE(struct yoke_wire_console, YOKE_WIRE_CONSOLE_BYTES);

#endif
