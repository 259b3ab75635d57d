/* What an x86-64 instruction does to its operand in memory. */
#ifndef YOKE_WINDOW_INSTRUCTION_H
#define YOKE_WINDOW_INSTRUCTION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    YOKE_INSTRUCTION_BYTES = 24, /* the longest, after its operand has been moved */
    YOKE_OPERAND_BYTES = 64
};

enum yoke_instruction_form {
    YOKE_FORM_PLAIN, /* one operand in memory, and the next instruction follows */
    YOKE_FORM_BIT,   /* plain, but the register `bit_register` adds to the address */
    YOKE_FORM_CALL,
    YOKE_FORM_JUMP,
    YOKE_FORM_COPY, /* movs */
    YOKE_FORM_FILL  /* stos */
};

struct yoke_instruction {
    enum yoke_instruction_form form;
    bool loads, stores, repeats;
    unsigned bit_register;
    size_t width; /* of the operand */
    size_t length;
    /* The same instruction with its operand at a distance from its own end. The caller fills in those four
     * bytes. */
    uint8_t moved[YOKE_INSTRUCTION_BYTES];
    size_t moved_length, distance_at;
};

/* `code` has just faulted on a data access. False if it is none of the instructions that compilers use for
 * one. */
bool yoke_instruction_decode(const uint8_t *code, struct yoke_instruction *instruction);

#endif
