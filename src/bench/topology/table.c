/* The experiment's tables and verdicts. */
#include <sys/param.h>

#include "bench/topology/experiment.h"

#define TIE 0.95 /* runs differ by more than this does from 1 */

const char *const experiment_paths[] = {"interrupts (Yoke's events)", "queues"};
const char *const experiment_topologies[] = {"master", "chain"};

static void print_winner(double master, double chain)
{
    double share = MIN(master, chain) / MAX(master, chain);
    if (share > TIE)
        printf("  %-14s", "tie");
    else
        printf("  %-6s %3.0f %%  ", experiment_topologies[chain < master], 100 * share);
}

static void print_costs(const struct experiment *experiment, int path)
{
    printf("\nThrough %s\n%5s  %-8s %10s %10s %10s %10s %10s\n", experiment_paths[path], "cores", "topology",
           "core 0", "each other", "sum", "measured", "derived");
    for (size_t index = 0; index < experiment->count; index++) {
        for (int topology = 0; topology < EXPERIMENT_TOPOLOGIES; topology++) {
            const struct experiment_cost *cost = &experiment->sizes[index].costs[path][topology];
            printf("%5u  %-8s %10.1f %10.1f %10.1f %10.1f %10.1f\n", experiment->sizes[index].cores,
                   experiment_topologies[topology], cost->first, cost->other, cost->sum, cost->measured,
                   cost->derived);
        }
    }
}

static void print_winners(const struct experiment *experiment, int path)
{
    printf("\nWinner through %s, and its time as a share of the other's\n%5s  %-14s  %-14s  %s\n",
           experiment_paths[path], "cores", "measured", "derived", "derived, kept full");
    for (size_t index = 0; index < experiment->count; index++) {
        const struct experiment_cost *master = &experiment->sizes[index].costs[path][EXPERIMENT_MASTER];
        const struct experiment_cost *chain = &experiment->sizes[index].costs[path][EXPERIMENT_CHAIN];
        printf("%5u", experiment->sizes[index].cores);
        print_winner(master->measured, chain->measured);
        print_winner(master->derived, chain->derived);
        print_winner(MAX(master->first, master->slowest), MAX(chain->first, chain->slowest));
        printf("\n");
    }
}

static const char *winner_in_words(double master, double chain)
{
    if (MIN(master, chain) / MAX(master, chain) > TIE)
        return "neither topology";
    return master < chain ? "the master" : "the chain";
}

void experiment_print(const struct experiment *experiment)
{
    printf("Microseconds per round, with %g us of work on every core but core 0, on %d CPU%s.\n"
           "  core 0, each other, sum  processor time; cores sleep while they wait\n"
           "  measured                 elapsed time on this machine\n"
           "  derived                  elapsed time if every core had a CPU; NOT measured. For the master it "
           "is\n"
           "                           core 0 plus one worker, and for the chain the sum\n"
           "  kept full                with many rounds under way, the busiest core sets the pace\n",
           experiment->work, experiment->cpus, experiment->cpus == 1 ? "" : "s");
    for (int path = 0; path < EXPERIMENT_PATHS; path++)
        print_costs(experiment, path);
    for (int path = 0; path < EXPERIMENT_PATHS; path++)
        print_winners(experiment, path);

    const struct experiment_size *largest = &experiment->sizes[experiment->count - 1];
    printf("\nVerdict for one round on %u cores\n", largest->cores);
    for (int path = 0; path < EXPERIMENT_PATHS; path++) {
        const struct experiment_cost *master = &largest->costs[path][EXPERIMENT_MASTER];
        const struct experiment_cost *chain = &largest->costs[path][EXPERIMENT_CHAIN];
        printf("  Through %s, %s wins here, and %s with a CPU per core (derived).\n", experiment_paths[path],
               winner_in_words(master->measured, chain->measured),
               winner_in_words(master->derived, chain->derived));
    }
}
