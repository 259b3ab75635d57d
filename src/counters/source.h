/* How the cache model feeds the counters. The model only describes each step that the program takes. What
 * follows from it, such as totals, thresholds, watches and trace records, is the work of probe.c. */
#ifndef YOKE_COUNTERS_SOURCE_H
#define YOKE_COUNTERS_SOURCE_H

#include <yoke/types.h>

enum yoke_step_kind {
    YOKE_STEP_READ = 1,
    YOKE_STEP_WRITE = 2,
    YOKE_STEP_FETCH = 4, /* one run of a basic block */
};

/* One load, store or basic block, and what it alone added to the model's counts. */
struct yoke_step {
    enum yoke_step_kind kind;
    uint64_t pc;
    uint64_t address, size; /* of the data, or of the block */
    uint32_t instructions;  /* in the block; 0 if that is not known */
    uint32_t line;          /* the first level's line size */
    uint64_t accesses, misses, conflict_misses, prefetch_hits, thrashes; /* in the first level */
    uint64_t l2_accesses, l2_misses;
    uint64_t bus_bytes; /* to and from memory */
};

/* On Linux. The model defines these two, so only programs built with --instrument have them. */

/* Turns the model on if it is off. From now on each thread calls `observer` after each of its steps, once it
 * has left the model and holds nothing of it. The observer may run the program's own code, whose steps may
 * come to it in turn. Repeated calls pass the same observer. */
void yoke_profile_observe(void (*observer)(const struct yoke_step *step));

/* The `address` that the steps of the first basic block at or after `code` have. The compiler's hook comes
 * after a function's prologue, so that is never the function's own address. */
uintptr_t yoke_profile_block_at(uintptr_t code);

/* On firmware. An image that uses modelled events has a variable of this name, and is to run with the
 * emulator's plugin, which compiles probe.c. The plugin calls yoke_probe_step() on the processor's thread,
 * with its own view of that variable, after each access and before each block. */
#define YOKE_PROBE_SYMBOL "yoke_counter_probe"
#define YOKE_PROBE_BYTES_MAX 4096u

struct yoke_probe;

/* The caller's view of some of the program's memory, for the trace buffer, or NULL if it has none. */
typedef void *yoke_probe_reach(uint64_t address, uint64_t size);

/* Returns true if the core is to be interrupted, by a ring of its doorbell; it does so once, until the core
 * has answered. Nothing in the probe is trusted. */
bool yoke_probe_step(struct yoke_probe *probe, const struct yoke_step *step, yoke_probe_reach *reach);

#endif
