/* Lamport's bakery: a fair lock among members that needs no atomic instruction.
 *
 * Each member has one word that it alone writes, so giving up at a deadline, and the supervisor's clean-up
 * after a death, are both one store of zero. The caller keeps out the member's other threads. */
#ifndef YOKE_BASE_BAKERY_H
#define YOKE_BASE_BAKERY_H

#include "base/wait.h"

/* A member's word is one of these, or its place in line. */
enum {
    YOKE_BAKERY_OUTSIDE,
    YOKE_BAKERY_CHOOSING
};

/* A private view. Member n's word is `stride` * n bytes from `tickets`, in a line that only it writes. */
struct yoke_bakery {
    yoke_word *tickets;
    uint32_t stride;
};

YOKE_HOT yoke_word *yoke_bakery_ticket(const struct yoke_bakery *bakery, uint32_t member)
{
    return (yoke_word *)((volatile char *)bakery->tickets + (size_t)member * bakery->stride);
}

/* Returns 0 with the lock held, or the error of the wait. */
int yoke_bakery_enter(const struct yoke_bakery *bakery, yoke_time deadline);
void yoke_bakery_leave(const struct yoke_bakery *bakery);

#endif
