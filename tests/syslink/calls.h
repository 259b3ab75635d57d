/* What several cases share: turns, and counting a notifier's calls. */
#ifndef SYSLINK_TEST_CALLS_H
#define SYSLINK_TEST_CALLS_H

#include "cases.h"

/* One role runs the statement, while the others wait for it. */
#define TURN(player) for (bool turn = start_turn(player); turn; turn = false, meet())

static inline bool start_turn(int player)
{
    meet();
    if (role != player)
        meet();
    return role == player;
}

/* A message that a notifier only notes. Events keep their order, so once it is in, all earlier calls are too.
 */
#define MARK 0x7777

struct calls {
    volatile unsigned count;
    volatile bool marked;
};

static inline void note_call(struct calls *calls, UInt32 message)
{
    if (message == MARK)
        calls->marked = true;
    else
        calls->count++;
}

/* The calls up to the next mark. */
static inline unsigned take_calls(struct calls *calls)
{
    AWAIT(calls->marked);
    unsigned count = calls->count;
    *calls = (struct calls){0};
    return count;
}

/* In place of a semaphore. */
static inline void pend(const struct calls *calls, unsigned *taken)
{
    AWAIT(calls->count != *taken);
    ++*taken;
}

#endif
