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

#define PACE_HISTORY 8U

/* A message up to this long travels at once. A longer one is still being written when the guessing starts. */
#define PACE_LINE 64U
#define PACE_WHOLE_MAX (4 * PACE_LINE)

/* The cache lines that taking a message or a frame touches first. */
struct pace_lines {
    const void *header;
    const void *body;
    const void *plane; /* a frame's first, or NULL */
    uint32_t size;     /* of a body that is worth fetching whole, or 0 */
};

struct pace {
    const volatile void *next_slot; /* of the lane that this thread put to last */
    uint32_t burst;                 /* messages taken since the lane was last found empty */
    uint32_t sent;                  /* to inboxes, since one had to be waited for */
    uint32_t looks;                 /* in vain, since then */
    uint32_t patience;              /* how long an answer takes */
    uint32_t received;              /* how many things had to be waited for */
    uint32_t period;                /* after which they repeat, less one */
    uint32_t size;                  /* of the last message from a lane */
    bool conversing;
    struct pace_lines history[PACE_HISTORY];
};

extern YOKE_THREAD_LOCAL struct pace yoke_pace __attribute__((visibility("hidden")));

/* What came one period before the next arrival. */
YOKE_HOT const struct pace_lines *pace_expected(void)
{
    return &yoke_pace.history[(yoke_pace.received - yoke_pace.period - 1) % PACE_HISTORY];
}

YOKE_HOT uint32_t pace_guessed_size(void)
{
    return yoke_pace.size <= PACE_WHOLE_MAX ? yoke_pace.size : 0;
}

YOKE_HOT void pace_before_look(void)
{
    if (!yoke_pace.conversing || yoke_pace.looks - 1 >= PACE_GUESSING_LOOKS)
        return;
    const struct pace_lines *expected = pace_expected();
    __builtin_prefetch(expected->body);
    __builtin_prefetch(expected->header);
    if (expected->plane)
        __builtin_prefetch(expected->plane);
    for (uint32_t offset = PACE_LINE; offset < expected->size; offset += PACE_LINE)
        __builtin_prefetch((const char *)expected->body + offset);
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

/* Whether this thread is in a conversation with a peer that answers at once. */
YOKE_HOT bool pace_is_prompt(void)
{
    return yoke_pace.conversing && yoke_pace.patience < PACE_STEPS_MAX;
}

/* A conversation goes round the same few blocks. While the guess is wrong, each arrival tries another period.
 */
YOKE_HOT void pace_received(struct pace_lines lines)
{
    bool prompt = yoke_pace.patience < PACE_STEPS_MAX;
    if (pace_is_prompt()) {
        for (uint32_t offset = PACE_LINE; offset < lines.size; offset += PACE_LINE)
            yoke_port_prefetch((const char *)lines.body + offset);
        yoke_port_prefetch(yoke_pace.next_slot);
    }
    if (yoke_pace.looks > 1 && prompt)
        yoke_pace.patience += PACE_RISE;
    else if (yoke_pace.looks <= 1 && yoke_pace.patience)
        yoke_pace.patience--;
    yoke_pace.looks = 0;
    yoke_pace.conversing = lines.body == pace_expected()->body;
    if (!yoke_pace.conversing)
        yoke_pace.period = (yoke_pace.period + 1) % PACE_HISTORY;
    yoke_pace.history[yoke_pace.received++ % PACE_HISTORY] = lines;
}

#endif
