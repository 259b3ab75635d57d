/* A shape is a job with one size that can grow. The sweep times an item of it at a small and a large size,
 * each in a fresh system, so a shape releases nothing. */
#ifndef YOKE_BENCH_SWEEP_H
#define YOKE_BENCH_SWEEP_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __linux__
#include <sys/types.h>
#define SIZED(on_linux, on_firmware) (on_linux)
#else
#define SIZED(on_linux, on_firmware) (on_firmware)
#endif

#define MIB (1u << 20)

struct shape {
    const char *title; /* "the item, by what grows" */
    void (*run)(uint32_t size);
    uint32_t small;
    uint32_t large;
};

/* Each program has one table, which ends with an empty row. */
extern const struct shape shapes[];

/* With no arguments, prints the titles. With a row's number and `small`, `large` or `quick`, runs that row
 * and prints the size and the nanoseconds per item. */
int sweep_main(int argc, char **argv);

/* The condition of the loop to time, whose body does `items` items. The first turn only warms up. */
bool sweep_repeats(uint32_t items);

#ifdef __linux__
/* Counts this process's CPU time too, beside the caller's and the supervisor's. */
void sweep_count_process(pid_t process);

/* For work in processes that cannot be counted. */
void sweep_use_the_clock(void);
#endif

/* Ends the program if a call gives a negative result or NULL. */
#define MUST(call) sweep_check((call), #call)
#define MUST_GET(call) sweep_check_pointer((call), #call)
int sweep_check(int result, const char *call);
void *sweep_check_pointer(void *result, const char *call);

/* A zeroed array that is never freed. */
#define ARRAY(type, count) ((type *)sweep_array((count), sizeof(type)))
void *sweep_array(uint32_t count, uint32_t size);

/* A name for each number, valid until the next call. */
char *sweep_name(uint32_t number);

/* Goes through all numbers below `count` as `index` does, in an order that favours no end of a list. */
static inline uint32_t scattered(uint32_t index, uint32_t count)
{
    return count ? (uint32_t)((uint64_t)index * 1000003 % count) : 0;
}

#endif
