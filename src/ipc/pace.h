/* How a thread looks at an empty lane. These are guesses from its last few gets; they change only timing.
 *
 * Each look at a line that another core is writing takes the line away from that core. In a stream, that
 * slows the sender tenfold, so the reader does better to stay away until more has gathered. In a
 * conversation, the message's own lines would follow the lane's one transfer later, so the reader does better
 * to ask for both. */
#ifndef YOKE_IPC_PACE_H
#define YOKE_IPC_PACE_H

#include "memory/message.h"

#define PACE_RELAXES_PER_GET 4u /* longer than a fast sender takes per message, so that bursts grow */
#define PACE_RELAXES_MAX 128u
#define PACE_GUESSING_LOOKS 32u /* after that, the sender is at work on the message and best left alone */

struct pace {
    uint32_t burst;    /* messages taken since the lane was last found empty */
    uint32_t guesses;  /* looks left that ask for `older` too */
    const char *older; /* the last two messages that had to be waited for */
    const char *newer;
};

/* A conversation that frees and allocates keeps using the same one or two blocks. */
YOKE_HOT void pace_received(struct pace *pace, const void *message)
{
    pace->guesses = message == pace->older ? PACE_GUESSING_LOOKS : 0;
    pace->older = pace->newer;
    pace->newer = message;
}

YOKE_HOT void pace_before_look(struct pace *pace)
{
    if (!pace->guesses)
        return;
    pace->guesses--;
    __builtin_prefetch(pace->older);
    __builtin_prefetch(pace->older - YOKE_MESSAGE_HEADER);
}

YOKE_HOT void pace_found_empty(struct pace *pace, bool will_wait)
{
    uint32_t burst = pace->burst;
    pace->burst = 0;
    if (burst < 2 || !will_wait)
        return;
    uint32_t relaxes =
        burst < PACE_RELAXES_MAX / PACE_RELAXES_PER_GET ? burst * PACE_RELAXES_PER_GET : PACE_RELAXES_MAX;
    while (relaxes--)
        yoke_port_relax();
}

#endif
