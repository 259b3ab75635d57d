/* Guesses which word a user meant. */
#ifndef YOKE_HOST_SPELLING_H
#define YOKE_HOST_SPELLING_H

#include <stddef.h>

/* Start with {.word = ...}, offer every candidate, then read `nearest`. */
struct spelling {
    const char *word;
    const char *nearest; /* NULL until a candidate is offered */
    size_t distance;
};

void spelling_offer(struct spelling *spelling, const char *candidate);

/* The end of a message: "; did you mean 'WORD'?", or nothing if even the nearest word is far off. */
struct spelling_hint {
    char text[96];
};

struct spelling_hint spelling_hint(const struct spelling *spelling);

#endif
