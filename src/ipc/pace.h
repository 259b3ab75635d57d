/* When and how a thread looks at an empty lane. These are guesses from its last few calls, and change only
 * timing.
 *
 * Each look at a line that another core is writing takes the line away from that core, and a transfer between
 * cores costs more than a whole put or get. So:
 *  - In a stream, the reader stays away until more has gathered.
 *  - In a conversation, it stays away until the answer should be there. Then it asks at once for the slot,
 * the message and the slot of its own next put, which would otherwise be three transfers in a row. */
#ifndef YOKE_IPC_PACE_H
#define YOKE_IPC_PACE_H

#include "memory/message.h"

/* A stream is timed in turns of a spin. */
#define PACE_TURNS_PER_GET 4U /* longer than a fast sender takes per message, so that bursts grow */
#define PACE_TURNS_MAX 128U

/* An answer is timed in steps of an empty loop, since one turn is already half a transfer. The time rises
 * quickly while it is too short and otherwise sinks slowly, which also keeps two peers from holding each
 * other up. */
#define PACE_RISE 10U
#define PACE_STEPS_MAX 1024U /* a peer that takes longer is at work, and these guesses no longer matter */
#define PACE_GUESSING_LOOKS 32U

struct pace {
    const yoke_word *next_slot; /* of the lane that this thread put to last */
    const char *older;          /* the last two messages that had to be waited for */
    const char *newer;
    uint32_t burst;    /* messages taken since the lane was last found empty */
    uint32_t looks;    /* in vain, since then */
    uint32_t patience; /* how long an answer takes */
    bool conversing;
};

extern YOKE_THREAD_LOCAL struct pace yoke_pace __attribute__((visibility("hidden")));

YOKE_HOT void pace_before_look(void)
{
    if (!yoke_pace.conversing || yoke_pace.looks - 1 >= PACE_GUESSING_LOOKS)
        return;
    __builtin_prefetch(yoke_pace.older);
    __builtin_prefetch(yoke_pace.older - YOKE_MESSAGE_HEADER);
}

YOKE_HOT void pace_found_empty(bool will_spin)
{
    uint32_t burst = yoke_pace.burst;
    yoke_pace.burst = 0;
    if (!will_spin)
        return;
    if (burst > 1) {
        for (uint32_t turn = 0; turn < PACE_TURNS_MAX && turn / PACE_TURNS_PER_GET < burst; turn++)
            yoke_port_relax();
    } else if (yoke_pace.conversing && !yoke_pace.looks) {
        for (uint32_t steps = yoke_pace.patience; steps; steps--)
            __asm__ volatile("");
    }
    yoke_pace.looks++;
}

/* A conversation keeps using the same one or two blocks, whether it answers in place or frees and allocates.
 */
YOKE_HOT void pace_received(const void *message)
{
    bool prompt = yoke_pace.patience < PACE_STEPS_MAX;
    if (yoke_pace.conversing && prompt)
        yoke_port_prefetch(yoke_pace.next_slot);
    if (yoke_pace.looks > 1 && prompt)
        yoke_pace.patience += PACE_RISE;
    else if (yoke_pace.looks <= 1 && yoke_pace.patience)
        yoke_pace.patience--;
    yoke_pace.looks = 0;
    yoke_pace.conversing = message == yoke_pace.older;
    yoke_pace.older = yoke_pace.newer;
    yoke_pace.newer = message;
}

#endif
