/* A scenario is two parts that two members play on the same objects. main.c plays it over and over, and kills
 * one of them before each of its shared stores in turn, and then the other.
 *
 * HOST builds the objects and then forks the members, which so inherit the handles. A member that was killed
 * boots again and plays its part to the end. Then HOST checks. */
#ifndef FAULTS_SCENARIO_H
#define FAULTS_SCENARIO_H

#include "../audit.h"

struct part {
    const char *name;
    void (*prepare)(void); /* may be NULL */
    void (*act)(void);     /* where it is killed */
    void (*finish)(void);  /* may be NULL; once both have acted in full */
    bool sleeps;           /* it waits, until sleep_deadline(), for what the other part does */
    bool attaches;         /* it starts out detached */
};

/* When the second member acts, up to one of its own stores, and what becomes of it. */
enum plot {
    ALONE,          /* after the recovery, in full */
    DIES_REPAIRING, /* after the recovery; it is killed */
    DIES_TOO,       /* before the death; it stands still during the recovery, and is killed */
    OVERTAKES,      /* the same, but it carries on */
    IS_OVERTAKEN,   /* before the first acts; it carries on after the recovery */
    PLOTS
};

struct scenario {
    const char *name;
    void (*build)(void);
    const struct part *parts[2];
    void (*check)(void);
    enum plot in_full; /* a plot in which every pair of stores is tried, and not just a sample */
};

/* Each ends with an entry that is all zero. */
extern const struct scenario queue_scenarios[], memory_scenarios[], lock_scenarios[], flow_scenarios[],
    inbox_scenarios[], setup_scenarios[];

enum {
    FIRST,
    SECOND,
    HOST,
    SEATS
};
extern uint32_t seat;

/* Memory that all three share, outside Yoke's. It is zero when a trial begins. */
#define LEDGER_BYTES 16384
extern void *ledger;

yoke_time sleep_deadline(void);

/* A place to be killed at, in the part's own code. */
void may_die_here(void);

/* races.c */
void open_readers_during_a_put(void);

/* inboxes.c */
void change_hands_during_a_wake_up(void);

/* tally.c: accounts for numbered things that travel from senders to readers, in the ledger. */

struct ticket {
    uint16_t sender;
    uint16_t priority;
    uint32_t number;
};

struct ticket tally_offer(yoke_priority priority);
void tally_accept(struct ticket ticket); /* the call that sent it has returned */

void tally_open_reader(void);
void tally_taking(uint32_t most);         /* before a call that takes some; 0 after it */
void tally_receive(struct ticket ticket); /* checks that it is new and in order */

/* Every accepted one must have arrived, but for those that a reader was taking when it died, and, if one
 * died, `dropped` more. Returns how many were offered and did not arrive. */
uint32_t tally_check(uint32_t dropped);
#define ANY_NUMBER 1000000u

/* The part of the ledger that the tally leaves free. */
void *tally_spare(void);

#endif
