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

/* Times are in turns of a spin. */
#define PACE_TURNS_PER_GET 4u /* longer than a fast sender takes per message, so that bursts grow */
#define PACE_STREAM_TURNS_MAX 128u
#define PACE_ANSWER_TURNS_MAX \
    16u /* a peer that takes longer is at work, and these guesses no longer matter */
#define PACE_GUESSING_LOOKS 32u

/* The time to stay away from an answer is kept in fractions of a turn. It rises quickly while that is too
 * short, and otherwise sinks slowly, which also keeps two peers from holding each other up. */
#define PACE_FRACTIONS 256u
#define PACE_RISE 32u
#define PACE_SINK 6u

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

YOKE_HOT void pace_stay_away(uint32_t turns)
{
    while (turns--)
        yoke_port_relax();
}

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
    if (burst > 1)
        pace_stay_away(burst < PACE_STREAM_TURNS_MAX / PACE_TURNS_PER_GET ? burst * PACE_TURNS_PER_GET
                                                                          : PACE_STREAM_TURNS_MAX);
    else if (pace->conversing && !pace->looks)
        pace_stay_away(pace->patience / PACE_FRACTIONS);
    pace->looks++;
}

/* A conversation keeps using the same one or two blocks, whether it answers in place or frees and allocates.
 */
YOKE_HOT void pace_received(struct pace *pace, const void *message)
{
    bool prompt = pace->patience < PACE_ANSWER_TURNS_MAX * PACE_FRACTIONS;
    if (pace->conversing && prompt && pace->looks <= 1)
        yoke_port_prefetch(pace->next_slot);
    if (pace->looks > 1 && prompt)
        pace->patience += PACE_RISE;
    else if (pace->looks <= 1 && pace->patience >= PACE_SINK)
        pace->patience -= PACE_SINK;
    pace->looks = 0;
    pace->conversing = message == pace->older;
    pace->older = pace->newer;
    pace->newer = message;
}

#endif
