/* A forked member that plays a part, and that HOST can stop before any of its shared stores. */
#ifndef FAULTS_ACTOR_H
#define FAULTS_ACTOR_H

#include "scenario.h"

#define NEVER UINT32_MAX

enum actor_state {
    ACTOR_READY,
    ACTOR_STOPPED,
    ACTOR_ASLEEP,
    ACTOR_DONE
};

struct actor {
    uint32_t seat;
    const struct part *part;
    int process;
    int socket;
    enum actor_state state;
    uint32_t stores; /* that it has made in its act */
};

/* Forks it, attaches it as the first member of its seat's core, and has it prepare. */
void actor_boot(struct actor *actor);

/* Has it act until it has made this many stores, falls asleep or is done. */
void actor_act(struct actor *actor, uint32_t stores, bool may_sleep);

/* Waits until one that is asleep has stopped or is done. */
void actor_await_waking(struct actor *actor);

/* Has it do the rest of its act, or all of it. */
void actor_complete(struct actor *actor);

void actor_finish(struct actor *actor);

/* Sends SIGKILL, and waits until the supervisor has released what it held. */
void actor_kill(struct actor *actor);

#endif
