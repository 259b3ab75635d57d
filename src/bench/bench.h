/* The benchmark harness, shared by `yoke bench` and by the program in bench/, which adds other libraries.
 *
 * A scenario is a job and a table; a row is one contender doing that job. Both register themselves, so a new
 * one is a file in scenarios/ or contenders/, or in bench/ if it needs another library. For each round of
 * each row the driver forks fresh processes, the sides, so a contender may keep its state in static
 * variables. */
#ifndef YOKE_BENCH_H
#define YOKE_BENCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

enum {
    BENCH_SIDES_MAX = 8,
    BENCH_SHARED_BYTES = 32 << 20,
    BENCH_APART = 128, /* processors fetch cache lines in pairs */
};

struct bench_side {
    const struct bench_row *row;
    const struct bench_scenario *scenario;
    int index;     /* side 0 keeps the time; even sides run on the first CPU, odd ones on the second */
    void *shared;  /* BENCH_SHARED_BYTES of zeros, page-aligned, at the same address on every side */
    uint64_t done; /* operations of this round's earlier runs */
    struct bench_round *round;
};

/* Compares the typical figures of two rows, of which the smaller is the better. */
struct bench_target {
    enum {
        BENCH_AT_MOST = 1, /* contender / other <= bound */
        BENCH_FASTER,      /* other / contender >= bound */
        BENCH_BEHIND,      /* contender - other <= bound */
        BENCH_ABSOLUTE,    /* contender <= bound */
    } kind;
    const char *contender;
    const char *other;
    double bound;
};

struct bench_scenario {
    const char *name;
    const char *title;
    const char *unit;
    int order; /* among the tables */
    int sides;
    size_t size;     /* of a payload */
    unsigned depth;  /* payloads under way at most */
    unsigned length; /* of a round, in multiples of the usual one; 0 means 1 */
    /* Nanoseconds that each side holds a payload before it sends; they are taken off the figures. */
    unsigned hold;
    bool once;     /* one round only */
    bool by_state; /* two sides that stay awake: probe the floor, and report near and far apart */
    bool trips;    /* also time single operations, for percentiles */
    bool asleep;   /* a figure counts only if every side slept in nearly every operation */
    bool busy;     /* add one spinning process per CPU */
    /* Runs on every side, and side 0's result is the figure. By default: nanoseconds per operation. */
    double (*measure)(struct bench_side *side);
    struct bench_target targets[4];
    double slack; /* a BENCH_AT_MOST target is also met if contender - other <= slack */
};

/* What rows need for the whole run, such as a daemon. The driver starts it before its first row. */
struct bench_service {
    bool (*start)(void); /* false after printing why */
    void (*stop)(void);  /* also follows a failed start */
};

/* The functions are optional, but for `run` if the scenario's `measure` times it, as the default one does. */
struct bench_row {
    const char *scenario;
    const char *contender;
    const char *description;
    const struct bench_service *service;
    void (*prepare)(void); /* in the driver, before it forks the sides */
    void (*release)(void); /* in the driver, after it has */
    void (*open)(struct bench_side *side);
    /* Does `count` operations. Unless `stamps` is NULL, side 0 calls bench_stamp() after each. */
    void (*run)(struct bench_side *side, uint64_t count, uint64_t *stamps);
    void (*close)(struct bench_side *side);
};

void bench_add_scenario(const struct bench_scenario *scenario);
void bench_add_row(const struct bench_row *row);

#define BENCH_JOIN(left, right) left##right
#define BENCH_REGISTER(kind, number, ...)                                        \
    __attribute__((constructor)) static void BENCH_JOIN(register_, number)(void) \
    {                                                                            \
        static const struct bench_##kind entry = {__VA_ARGS__};                  \
        bench_add_##kind(&entry);                                                \
    }
#define BENCH_SCENARIO(...) BENCH_REGISTER(scenario, __COUNTER__, __VA_ARGS__)
#define BENCH_ROW(...) BENCH_REGISTER(row, __COUNTER__, __VA_ARGS__)

/* Parses the arguments, measures and reports. Returns the exit status. */
int bench_main(int argc, char **argv);

/* For sides. */

/* Returns once every side has called it. */
void bench_barrier(struct bench_side *side);

/* How long this round should measure, in nanoseconds. */
uint64_t bench_duration(const struct bench_side *side);

pid_t bench_side_process(const struct bench_side *side, int index);

/* Lets this side, and what it starts, run on any of the CPUs. */
void bench_unpin(void);

/* Prints the message and ends this process. In a side, that fails the row, and the others go on. */
_Noreturn void bench_fail(const char *format, ...) __attribute__((format(printf, 1, 2), cold));

/* Returns `result`, or if it is negative fails with errno's text. */
long bench_system(long result, const char *action);

/* For services. */

/* The path of `name` in a private folder that goes when the run ends. Valid until the next call. */
const char *bench_path(const char *name);

/* Creates that file. */
void bench_write_file(const char *name, const char *text);

/* Forks a child that Ctrl-C does not reach, and that gets `death_signal` if the driver dies. */
pid_t bench_fork(int death_signal);

/* Signals a child and waits for it; kills it if that takes seconds. Ignores a `child` of 0. */
void bench_end(pid_t child, int signal_number);

#endif
