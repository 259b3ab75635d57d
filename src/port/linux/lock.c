/* The slow side of the biased lock, and the heavy fences. */
#include <dlfcn.h>
#include <linux/membarrier.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "port/linux/futex.h"
#include "port/linux/threads.h"
#include "port/tasks.h"

/* Ending a favour costs about as much as this many passes through the mutex. */
#define STREAK_TO_FAVOUR 1024u
#define MUTEX_SPINS 64

enum {
    UNLOCKED,
    LOCKED,
    CONTENDED
};

/* Stands in for every thread that has no record yet. No lock favours it. */
static struct yoke_thread newcomer;
_Thread_local struct yoke_thread *yoke_port_thread = &newcomer;

/* Records are reused and never freed, because locks keep pointing at them after their thread has ended. */
static struct yoke_thread *free_records;
static yoke_lock free_records_lock;
static pthread_key_t record_key;

_Thread_local volatile int yoke_port_mutexes;

bool yoke_port_is_locked(void)
{
    const struct yoke_thread *thread = yoke_port_thread;
    uintptr_t inside = 0;
    for (int level = 0; level < YOKE_LOCK_LEVELS; level++)
        inside |= (uintptr_t)__atomic_load_n(&thread->inside[level], __ATOMIC_RELAXED);
    return yoke_port_mutexes || (inside && thread != &newcomer);
}

static void take_mutex(yoke_lock *lock)
{
    yoke_port_mutexes++;
    yoke_port_light_fence(); /* the count before the mutex, as a signal sees them */
    for (int spin = 0; spin < MUTEX_SPINS; spin++) {
        uint32_t expected = UNLOCKED;
        if (__atomic_load_n(&lock->mutex, __ATOMIC_RELAXED) == UNLOCKED &&
            __atomic_compare_exchange_n(&lock->mutex, &expected, LOCKED, false, __ATOMIC_ACQUIRE,
                                        __ATOMIC_RELAXED))
            return;
        yoke_port_relax();
    }
    while (__atomic_exchange_n(&lock->mutex, CONTENDED, __ATOMIC_ACQUIRE) != UNLOCKED)
        yoke_futex_wait(&lock->mutex, YOKE_FUTEX_PRIVATE, CONTENDED, YOKE_FUTEX_ANY_CHANNEL, YOKE_FOREVER);
}

void yoke_lock_leave_mutex(yoke_lock *lock)
{
    if (__atomic_exchange_n(&lock->mutex, UNLOCKED, __ATOMIC_RELEASE) == CONTENDED)
        yoke_futex_wake(&lock->mutex, YOKE_FUTEX_PRIVATE, 1, YOKE_FUTEX_ANY_CHANNEL);
    yoke_port_light_fence();
    yoke_port_mutexes--;
}

static void retire_record(void *record)
{
    yoke_port_thread = &newcomer;
    take_mutex(&free_records_lock);
    ((struct yoke_thread *)record)->next_free = free_records;
    free_records = record;
    yoke_lock_leave_mutex(&free_records_lock);
}

/* Without memory the thread stays a newcomer, which is slower but correct. */
static void enrol_thread(void)
{
    enum {
        OWN_LINES = 128
    };
    take_mutex(&free_records_lock);
    struct yoke_thread *record = free_records;
    if (record)
        free_records = record->next_free;
    yoke_lock_leave_mutex(&free_records_lock);
    if (!record)
        record = aligned_alloc(OWN_LINES, OWN_LINES);
    if (!record)
        return;
    for (int level = 0; level < YOKE_LOCK_LEVELS; level++)
        __atomic_store_n(&record->inside[level], NULL, __ATOMIC_RELAXED);
    pthread_setspecific(record_key, record);
    yoke_port_thread = record;
}

static void end_favour(yoke_lock *lock, enum yoke_lock_level level)
{
    struct yoke_thread *favoured = lock->favoured;
    __atomic_store_n(&lock->favoured, NULL, __ATOMIC_RELAXED);
    syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0);
    /* It leaves with a plain store and wakes nobody. Sleeping, unlike yielding, lets it run at any priority.
     */
    for (int turn = 0; __atomic_load_n(&favoured->inside[level], __ATOMIC_ACQUIRE) == lock; turn++) {
        if (turn < MUTEX_SPINS)
            yoke_port_relax();
        else
            nanosleep(&(struct timespec){.tv_nsec = 20000}, NULL);
    }
}

void yoke_lock_enter_mutex(yoke_lock *lock, enum yoke_lock_level level)
{
    if (yoke_port_thread == &newcomer)
        enrol_thread();
    struct yoke_thread *thread = yoke_port_thread;
    take_mutex(lock);
    if (lock->favoured)
        end_favour(lock, level);
    if (lock->last != thread)
        lock->streak = lock->last ? 0 : STREAK_TO_FAVOUR;
    lock->last = thread;
    if (++lock->streak > STREAK_TO_FAVOUR && thread != &newcomer)
        __atomic_store_n(&lock->favoured, thread, __ATOMIC_RELEASE);
}

void yoke_port_heavy_fence(void)
{
    syscall(SYS_membarrier, MEMBARRIER_CMD_GLOBAL_EXPEDITED, 0, 0);
}

bool yoke_port_register_fences(void)
{
    return syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0 &&
           syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_GLOBAL_EXPEDITED, 0, 0) == 0;
}

static void unlock_records_in_child(void)
{
    free_records_lock.mutex = UNLOCKED;
}

/* Registering is instant now, and takes tens of milliseconds once the program has a second thread. */
__attribute__((constructor(101))) static void prepare_locks(void)
{
    yoke_port_register_fences();
    pthread_key_create(&record_key, retire_record);
    pthread_atfork(NULL, NULL, unlock_records_in_child);
}

#ifndef YOKE_CHECKED
#pragma weak dlsym /* a static program does without */

/* It is in this file because any use of a Yoke object links it. The supervisor reports a failure. */
__attribute__((constructor(102))) static void offer_to_checker(void)
{
    const char *library = secure_getenv(YOKE_ADOPT_VARIABLE);
    if (!library || !dlsym)
        return;
    /* Naming dlopen() would make every static link warn. */
    __typeof__(dlopen) *load = (__typeof__(dlopen) *)dlsym(RTLD_DEFAULT, "dlopen");
    if (load)
        load(library, RTLD_NOW);
}
#endif
