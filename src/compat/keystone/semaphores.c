/* The hardware semaphores and their CSL calls. A core may die after any store here: settle() completes
 * whatever it finds. */
#include <errno.h>
#include <semaphore.h>
#include <stdlib.h>
#include <time.h>

#include <ti/csl/csl_semAux.h>

#include "compat/keystone/controller.h"
#include "port/check.h"
#include "port/linux/threads.h"
#include "window/window.h"

enum {
    SEM_EOI = 0x00C,
    SEM = 0x100,
    ISEM = 0x200,
    QSEM = 0x300,
    SEMFLAGL = 0x400,
    SEMFLAGH = 0x440,
    SEMERR = 0x500,
    SEMERR_CLEAR = 0x504,
    FREE = 1,
    OWNER_SHIFT = 8,
    ERROR_NUMBER_SHIFT = 3,
    ERROR_CORE_SHIFT = 9,
    WATCH_NANOSECONDS = 10 * 1000 * 1000
};

enum error {
    ALREADY_FREE = 1,
    NOT_THE_OWNER,
    ALREADY_OWNED,
    ALREADY_REQUESTED
};

enum operation {
    QUERY,
    TAKE,
    TAKE_OR_QUEUE,
    QUEUE,
    RELEASE
};

static sem_t has_queued;

static void announce_grants(uint32_t core)
{
    struct chip_core *state = &yoke_keystone.chip->cores[core];
    uint32_t boot = yoke_keystone_boot_of(core);
    if (yoke_latch_read(&state->grants, boot) && !yoke_latch_read(&state->awaits_rearming, boot)) {
        yoke_keystone_pulse(core, PULSE_GRANT);
        yoke_latch_change(&state->awaits_rearming, boot, 0, 1);
    }
}

static struct holder longest_waiting(const struct semaphore *semaphore)
{
    struct holder first = {0};
    for (uint32_t core = 0; core < MASTERS; core++) {
        struct holder asker = {semaphore->requests[core].boot, core};
        if (asker.boot && yoke_keystone_is_alive(asker) &&
            (!first.boot || semaphore->requests[core].ticket < semaphore->requests[first.core].ticket))
            first = asker;
    }
    return first;
}

/* Takes a semaphore from a dead owner, and gives a free one to the next in its queue. Returns the owner. */
static struct holder settle(uint32_t number)
{
    struct semaphore *semaphore = &yoke_keystone.chip->semaphores[number];
    struct holder owner = semaphore->owner;
    if (owner.boot && !yoke_keystone_is_alive(owner)) {
        yoke_keystone_report("core %u ended while it held semaphore %u, which is now released", owner.core,
                             number);
        owner.boot = 0;
    }
    if (!owner.boot)
        semaphore->owner = owner = longest_waiting(semaphore);
    if (owner.boot && semaphore->requests[owner.core].boot == owner.boot) {
        yoke_latch_change(&yoke_keystone.chip->cores[owner.core].grants, owner.boot, 0, 1U << number);
        announce_grants(owner.core);
        semaphore->requests[owner.core].boot = 0;
    }
    return owner;
}

static void fail(uint32_t number, enum error error)
{
    yoke_keystone.chip->semaphore_error =
        error | number << ERROR_NUMBER_SHIFT | yoke_keystone.number << ERROR_CORE_SHIFT;
    yoke_keystone_pulse(yoke_keystone.number, PULSE_SEMAPHORE_ERROR);
}

static void queue(uint32_t number)
{
    struct request *request = &yoke_keystone.chip->semaphores[number].requests[yoke_keystone.number];
    if (request->boot == yoke_keystone.boot) {
        fail(number, ALREADY_REQUESTED);
        return;
    }
    request->ticket = yoke_keystone.chip->tickets++;
    request->boot = yoke_keystone.boot;
    if (settle(number).core != yoke_keystone.number)
        sem_post(&has_queued);
}

static void lock(void)
{
    yoke_keystone_hold();
    if (pthread_mutex_lock(&yoke_keystone.chip->semaphore_lock) == EOWNERDEAD)
        pthread_mutex_consistent(&yoke_keystone.chip->semaphore_lock);
}

static void unlock(void)
{
    pthread_mutex_unlock(&yoke_keystone.chip->semaphore_lock);
    yoke_keystone_resume();
}

/* Returns what a read of the semaphore's register gives: its state before the operation. */
static uint32_t operate(uint32_t number, enum operation operation)
{
    struct semaphore *semaphore =
        &yoke_keystone.chip->semaphores[yoke_keystone_checked("semaphore", number, SEMAPHORES)];
    lock();
    struct holder owner = settle(number);
    bool is_ours = owner.boot && owner.core == yoke_keystone.number;
    if (operation == RELEASE && is_ours) {
        YOKE_CHECK(yoke_check_hands_over());
        semaphore->owner = (struct holder){0};
        settle(number);
    } else if (operation == RELEASE) {
        fail(number, owner.boot ? NOT_THE_OWNER : ALREADY_FREE);
    } else if (operation != QUERY && is_ours) {
        fail(number, ALREADY_OWNED);
    } else if (!owner.boot && (operation == TAKE || operation == TAKE_OR_QUEUE)) {
        semaphore->owner = (struct holder){yoke_keystone.boot, yoke_keystone.number};
    } else if (operation == QUEUE || operation == TAKE_OR_QUEUE) {
        queue(number);
    }
    unlock();
    /* Programs spin on this, and the owner may be waiting for the same CPU. */
    if (owner.boot && !is_ours && operation == TAKE)
        sched_yield();
    return owner.boot ? owner.core << OWNER_SHIFT : FREE;
}

/* A core that waits for a grant touches no register, so this thread looks for it whether the owner has died.
 */
static void *watch_owners(void *unused)
{
    for (bool waits = false;;) {
        if (waits)
            clock_nanosleep(CLOCK_MONOTONIC, 0, &(struct timespec){.tv_nsec = WATCH_NANOSECONDS}, NULL);
        else
            sem_wait(&has_queued);
        while (sem_trywait(&has_queued) == 0)
            continue;
        waits = false;
        for (uint32_t number = 0; number < SEMAPHORES; number++) {
            if (yoke_keystone.chip->semaphores[number].requests[yoke_keystone.number].boot ==
                yoke_keystone.boot) {
                operate(number, QUERY);
                waits = true;
            }
        }
    }
    return unused;
}

void yoke_keystone_create_semaphores(void)
{
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(&yoke_keystone.chip->semaphore_lock, &attributes);
    pthread_mutexattr_destroy(&attributes);
}

void yoke_keystone_start_semaphores(void)
{
    sem_init(&has_queued, 0, 0);
    pthread_t watcher;
    if (yoke_port_start_thread(&watcher, "yoke-semaphores", watch_owners) != 0)
        _Exit(EXIT_FAILURE);
    pthread_detach(watcher);
}

Uint8 CSL_semAcquireDirect(Uint8 number)
{
    return operate(number, TAKE) & FREE;
}

void CSL_semAcquireIndirect(Uint8 number)
{
    operate(number, QUEUE);
}

Uint8 CSL_semAcquireCombined(Uint8 number)
{
    return operate(number, TAKE_OR_QUEUE) & FREE;
}

void CSL_semReleaseSemaphore(Uint8 number)
{
    operate(number, RELEASE);
}

Bool CSL_semIsFree(Uint8 number)
{
    return operate(number, QUERY) & FREE;
}

Uint8 CSL_semGetResourceOwner(Uint8 number)
{
    return (Uint8)(operate(number, QUERY) >> OWNER_SHIFT);
}

static struct yoke_latch *grants_of(uint32_t core)
{
    return &yoke_keystone.chip->cores[yoke_keystone_checked("core", core, MASTERS)].grants;
}

Uint32 CSL_semGetFlags(Uint8 core)
{
    const struct yoke_latch *grants = grants_of(core);
    return yoke_latch_read(grants, yoke_keystone_boot_of(core));
}

void CSL_semClearFlags(Uint8 core, Uint32 flags)
{
    struct yoke_latch *grants = grants_of(core);
    yoke_latch_change(grants, yoke_keystone_boot_of(core), flags, 0);
}

/* Higher values are for the line of errors, which needs no rearming here. */
void CSL_semSetEoi(Uint8 core)
{
    if (core >= MASTERS)
        return;
    lock();
    yoke_latch_change(&yoke_keystone.chip->cores[core].awaits_rearming, yoke_keystone_boot_of(core), 1, 0);
    announce_grants(core);
    unlock();
}

Uint8 CSL_semGetErrorCode(void)
{
    return yoke_keystone.chip->semaphore_error & 0x07;
}

Uint8 CSL_semGetErrorSemaphoreNumber(void)
{
    return yoke_keystone.chip->semaphore_error >> ERROR_NUMBER_SHIFT & 0x3F;
}

Uint8 CSL_semGetErrorFaultID(void)
{
    return yoke_keystone.chip->semaphore_error >> ERROR_CORE_SHIFT & 0x7F;
}

void CSL_semClearError(void)
{
    yoke_keystone.chip->semaphore_error = 0;
}

static uint32_t load(void *unused, uint32_t offset)
{
    (void)unused;
    if (offset >= SEM && offset < SEMFLAGL)
        return operate(offset % SEM / 4, offset >= QSEM ? QUERY : offset >= ISEM ? TAKE_OR_QUEUE : TAKE);
    if (offset - SEMFLAGL < 4 * MASTERS)
        return CSL_semGetFlags((Uint8)((offset - SEMFLAGL) / 4));
    if (offset == SEMERR)
        return yoke_keystone.chip->semaphore_error;
    if (offset - SEMFLAGH < 4 * MASTERS || offset == SEM_EOI || offset == SEMERR_CLEAR)
        return 0;
    return yoke_keystone_unmodelled(CSL_SEMAPHORE_REGS + offset);
}

static void store(void *unused, uint32_t offset, uint32_t value, uint32_t lanes)
{
    (void)unused;
    if (offset >= SEM && offset < SEMFLAGL) {
        if (lanes & FREE)
            operate(offset % SEM / 4, value & FREE ? RELEASE : QUEUE);
    } else if (offset - SEMFLAGL < 4 * MASTERS) {
        CSL_semClearFlags((Uint8)((offset - SEMFLAGL) / 4), value);
    } else if (offset == SEM_EOI) {
        CSL_semSetEoi((Uint8)value);
    } else if (offset == SEMERR_CLEAR) {
        if (value & 1)
            CSL_semClearError();
    } else if (offset - SEMFLAGH >= 4 * MASTERS && offset != SEMERR) {
        yoke_keystone_unmodelled(CSL_SEMAPHORE_REGS + offset);
    }
}

YOKE_WINDOW(yoke_keystone_semaphore_window, .name = "the semaphores", .address = CSL_SEMAPHORE_REGS,
            .size = 0x800, .load = load, .store = store);
