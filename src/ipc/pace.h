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

YOKE_HOT void pace_before_look(struct pace *pace)
{
    if (!pace->conversing || pace->looks - 1 >= PACE_GUESSING_LOOKS)
        return;
    __builtin_prefetch(pace->older);
    __builtin_prefetch(pace->older - YOKE_MESSAGE_HEADER);
}

YOKE_HOT void pace_found_empty(struct pace *pace, bool will_spin)
{
    uint32_t burst = pace->burst;
    pace->burst = 0;
    if (!will_spin)
        return;
    if (burst > 1) {
        for (uint32_t turn = 0; turn < PACE_TURNS_MAX && turn / PACE_TURNS_PER_GET < burst; turn++)
            yoke_port_relax();
    } else if (pace->conversing && !pace->looks) {
        for (uint32_t steps = pace->patience; steps; steps--)
            __asm__ volatile("");
    }
    pace->looks++;
}

/* A conversation keeps using the same one or two blocks, whether it answers in place or frees and allocates.
 */
YOKE_HOT void pace_received(struct pace *pace, const void *message)
{
    bool prompt = pace->patience < PACE_STEPS_MAX;
    if (pace->conversing && prompt)
        yoke_port_prefetch(pace->next_slot);
    if (pace->looks > 1 && prompt)
        pace->patience += PACE_RISE;
    else if (pace->looks <= 1 && pace->patience)
        pace->patience--;
    pace->looks = 0;
    pace->conversing = message == pace->older;
    pace->older = pace->newer;
    pace->newer = message;
}

#endif
