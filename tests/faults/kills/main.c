/* Kills a member before each shared store of each scenario. HOST's arguments are one of:
 *
 *     singles [SCENARIO]             every store of each part
 *     pairs SAMPLES SEED [SCENARIO]  that many pairs of stores for each part, with a second member in the way
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "actor.h"

void *ledger;

static uint32_t samples;
static uint32_t seed;

struct trial {
    const struct scenario *scenario;
    uint32_t lead; /* the part that dies first */
    enum plot plot;
    uint32_t stores[2]; /* that the two members get to make */
};

struct outcome {
    bool cut_short[2];
    uint32_t stores[2];
};

static void describe(const struct trial *trial)
{
    static const char *const plots[PLOTS] = {"comes later", "dies repairing", "dies too", "overtakes",
                                             "is overtaken"};
    const struct part *const *parts = trial->scenario->parts;
    snprintf(situation, sizeof situation, "%s: %s dies after %d stores; %s %s, after %d",
             trial->scenario->name, parts[trial->lead]->name, (int)trial->stores[FIRST],
             parts[!trial->lead]->name, plots[trial->plot], (int)trial->stores[SECOND]);
}

static struct outcome run(const struct trial *trial)
{
    const struct scenario *scenario = trial->scenario;
    struct actor first = {.seat = FIRST, .part = scenario->parts[trial->lead]};
    struct actor second = {.seat = SECOND, .part = scenario->parts[!trial->lead]};
    describe(trial);
    memset(ledger, 0, LEDGER_BYTES);
    scenario->build();
    actor_boot(&second);
    actor_boot(&first);

    if (trial->plot == IS_OVERTAKEN || second.part->sleeps)
        actor_act(&second, trial->stores[SECOND], true);
    actor_act(&first, trial->stores[FIRST], true);
    if (trial->plot == DIES_TOO || trial->plot == OVERTAKES)
        actor_act(&second, trial->stores[SECOND], false);
    actor_kill(&first);
    if (second.state == ACTOR_READY)
        actor_act(&second, trial->stores[SECOND], false);
    if (!second.part->sleeps)
        actor_await_waking(&second);
    struct outcome outcome = {{first.state == ACTOR_STOPPED, second.state == ACTOR_STOPPED},
                              {first.stores, second.stores}};

    if (trial->plot == DIES_REPAIRING || trial->plot == DIES_TOO) {
        actor_kill(&second);
        actor_boot(&second);
    }
    if (!second.part->sleeps)
        actor_complete(&second);
    actor_boot(&first);
    actor_complete(&first);
    actor_complete(&second);
    actor_finish(&first);
    actor_finish(&second);
    actor_kill(&first);
    actor_kill(&second);
    scenario->check();
    audit_end();
    return outcome;
}

/* These three return the number of trials. */

static uint32_t try_singles(struct trial trial)
{
    uint32_t whole = run(&trial).stores[FIRST];
    for (trial.stores[FIRST] = 0; trial.stores[FIRST] < whole; trial.stores[FIRST]++) {
        bool it_repeats_itself = run(&trial).cut_short[FIRST];
        REQUIRE(it_repeats_itself);
    }
    return whole + 1;
}

static uint32_t try_every_pair(struct trial trial, uint32_t whole)
{
    uint32_t trials = 0;
    for (trial.stores[FIRST] = 0; trial.stores[FIRST] <= whole; trial.stores[FIRST]++) {
        for (trial.stores[SECOND] = 0; trials++, run(&trial).cut_short[SECOND];)
            trial.stores[SECOND]++;
    }
    return trials;
}

static uint32_t try_pairs(struct trial trial)
{
    if (trial.scenario->parts[0]->sleeps || trial.scenario->parts[1]->sleeps)
        return 0;
    struct outcome whole = run(&trial);
    trial.plot = trial.scenario->in_full;
    uint32_t trials = trial.plot != ALONE && trial.lead == 0 ? try_every_pair(trial, whole.stores[FIRST]) : 0;
    for (uint32_t sample = 0; sample < samples; sample++) {
        trial.plot = ALONE + 1 + sample % (PLOTS - 1);
        for (uint32_t who = FIRST; who <= SECOND; who++)
            trial.stores[who] = draw(&seed, whole.stores[who] + 1);
        run(&trial);
    }
    return trials + samples;
}

static uint32_t try_scenario(const struct scenario *scenario, bool pairs)
{
    uint32_t all = 0;
    for (uint32_t lead = 0; lead <= (scenario->parts[0] != scenario->parts[1]); lead++) {
        struct trial trial = {scenario, lead, ALONE, {NEVER, NEVER}};
        uint32_t trials = pairs ? try_pairs(trial) : try_singles(trial);
        printf("%6u  %s: %s\n", trials, scenario->name, scenario->parts[lead]->name);
        fflush(stdout);
        all += trials;
    }
    return all;
}

int main(int argc, char **argv)
{
    static const struct scenario *const groups[] = {queue_scenarios, memory_scenarios, lock_scenarios,
                                                    flow_scenarios,  inbox_scenarios,  setup_scenarios};
    bool pairs = argc >= 4 && strcmp(argv[1], "pairs") == 0;
    REQUIRE(pairs || (argc >= 2 && strcmp(argv[1], "singles") == 0));
    const char *only = argv[pairs ? 4 : 2];
    if (pairs) {
        samples = (uint32_t)strtoul(argv[2], NULL, 0);
        seed = (uint32_t)strtoul(argv[3], NULL, 0);
    }
    ledger = mmap(NULL, LEDGER_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    REQUIRE(ledger != MAP_FAILED);
    yoke_wait_set_policy(YOKE_WAIT_SLEEP); /* how long a spin lasts depends on timing */
    MUST(yoke_attach());
    audit_begin();
    open_readers_during_a_put();
    change_hands_during_a_wake_up();

    uint32_t trials = 0;
    for (size_t group = 0; group < COUNT_OF(groups); group++) {
        for (const struct scenario *scenario = groups[group]; scenario->name; scenario++) {
            if (!only || strcmp(only, scenario->name) == 0)
                trials += try_scenario(scenario, pairs);
        }
    }
    printf("%6u  %s in all\n", trials, pairs ? "pairs of kill points" : "kill points");
    REQUIRE(trials > 0);
    return 0;
}
