/* The model of the C6678. What its cores share lies in a file that the supervisor keeps, so it outlives any
 * of them. Unlike Yoke's own area it is only ever used by processes of one PC, and so may use atomics and
 * locks. */
#ifndef YOKE_COMPAT_KEYSTONE_CHIP_H
#define YOKE_COMPAT_KEYSTONE_CHIP_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

#include <ti/csl/csl.h>
#include <yoke/types.h>

#include "port/linux/interrupt_line.h"

enum {
    CORES = 8,
    HOST = CORES, /* the number of a core named HOST that is not one of the eight */
    MASTERS,
    SEMAPHORES = 32
};

/* The longest that a core waits for another to do what would take the chip microseconds. */
#define PATIENCE_NANOSECONDS 1000000000U

/* What can be pending on a core's line. */
enum {
    PULSE_IPC = 1,
    PULSE_NMI = 2,
    PULSE_GRANT = 4,
    PULSE_SEMAPHORE_ERROR = 8
};

/* A core in one of its lives. */
struct holder {
    _Alignas(uint64_t) uint32_t boot; /* 0 for nobody */
    uint32_t core;
};

struct semaphore {
    _Atomic struct holder owner;
    struct request {
        uint64_t ticket;
        _Atomic uint32_t boot; /* 0 for none */
    } requests[MASTERS];
};

struct chip {
    _Alignas(128) _Atomic uint32_t kicker;
    _Atomic bool reported_locked_write;
    _Atomic uint64_t host_pulse_time;
    struct chip_core {
        _Alignas(128) struct yoke_interrupt_line line;
        struct yoke_latch sources;
        struct yoke_latch grants;
        struct yoke_latch awaits_rearming;
        uint32_t sharing_boot;  /* the life in which it mapped the shared variables */
        _Atomic bool was_ready; /* it has begun to take interrupts or to poll, in any life */
        _Atomic bool was_booted;
    } cores[MASTERS];

    _Alignas(128) pthread_mutex_t semaphore_lock; /* robust */
    uint64_t tickets;
    _Atomic uint32_t semaphore_error;
    struct semaphore semaphores[SEMAPHORES];

    /* Under the lock of the file, while a core starts. */
    uint32_t version;
    uint64_t variables_fingerprint;
};

struct this_core {
    struct chip *chip;
    uint32_t number;
    uint32_t boot;
    yoke_time started;
};
extern struct this_core yoke_keystone;

/* start.c. A core that has not started yet counts as in its first life, so nothing sent to it is lost. */
uint32_t yoke_keystone_boot_of(uint32_t core);
bool yoke_keystone_is_alive(struct holder holder);
void yoke_keystone_pulse(uint32_t core, uint32_t pulses);
void yoke_keystone_announce_ready(void);
/* Whether that core is another one, of which this one still expects the announcement. */
bool yoke_keystone_is_starting(uint32_t core);
/* Lets other cores run for a moment. False, at once, if the patience that began at `start` is over. */
bool yoke_keystone_linger(yoke_time start);

/* kicker.c */
void yoke_keystone_kick(bool is_second, uint32_t value);
bool yoke_keystone_is_unlocked(void);
/* Until this core unlocks again, others lock without waiting for it. */
void yoke_keystone_suspend_visit(void);

/* report.c. All may be called from an interrupt. */
void yoke_keystone_report(const char *format, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void yoke_keystone_give_up(const char *what, const char *why);
/* Returns `value`, or aborts unless it is below `count`. */
uint32_t yoke_keystone_checked(const char *what, uint32_t value, uint32_t count);
/* For a register that the model lacks. Reports the first one, and returns 0. */
uint32_t yoke_keystone_unmodelled(uint32_t address);

/* memories.c */
int yoke_keystone_open_file(void);
void yoke_keystone_map_memories(int file);
/* Whether an entry address has been left in the last word of that core's L2. */
bool yoke_keystone_has_entry_address(uint32_t core);

/* semaphores.c */
void yoke_keystone_create_semaphores(void);
void yoke_keystone_start_semaphores(void);

#endif
