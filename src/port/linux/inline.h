/* The rest of port.h for Linux: the parts that the hot path inlines, and what only an operating system has.
 */
#ifndef YOKE_PORT_LINUX_INLINE_H
#define YOKE_PORT_LINUX_INLINE_H

/* Every index has its own table entry. The tables are untouched zero pages until they are used. */
#define YOKE_PORT_QUEUES 65536u
#define YOKE_PORT_ROUTES 65536u
#define YOKE_PORT_SHELVES 65536u
#define YOKE_PORT_OBJECTS 65536u

#define YOKE_PORT_SPINS 256u
#define YOKE_PORT_HAS_HEAVY_FENCE 1
#define YOKE_PORT_FAST_PATHS 1 /* spend code on shortcuts that only save time */
#define YOKE_PORT_LANES 1      /* queues between two such members have lanes, and not only chains */
#define YOKE_PORT_THREADS 1    /* the handler runs beside the program, not on top of it */
#define YOKE_PORT_DETACH_RELEASES                                            \
    1 /* yoke_port_detach() has the supervisor release what the member holds \
       */

/* Whether shared memory takes any access and needs no upkeep. A board may map it as device memory. */
#if defined(__x86_64__) && !defined(YOKE_CHECKED)
#define YOKE_PORT_COPIES_FREELY 1
#else
#define YOKE_PORT_COPIES_FREELY 0
#endif

#define YOKE_THREAD_LOCAL _Thread_local
#define YOKE_HOT static inline __attribute__((always_inline))
#define YOKE_COLD static __attribute__((noinline))
#define YOKE_PORT_OPTIONAL /* marks a function that firmware links only for another reason */

/* Callers are threads, and only the task scheduler interrupts one. */
#define yoke_port_caller() ((uintptr_t)&yoke_port_thread)
#define yoke_port_in_interrupt() false

/* The number by which Linux knows this thread. */
uint32_t yoke_port_thread_number(void);

/* Has `routine` called when this thread ends, and perhaps when others do. There may be two such routines. */
void yoke_port_at_thread_end(void (*routine)(void));

#define YOKE_PORT_ATOMICS 1
#define yoke_port_compare_swap(word, expected, next) __sync_val_compare_and_swap(word, expected, next)

/* For a table's entries: no two threads' entries share a cache line, and finding one takes a shift. */
#define YOKE_TABLE_ENTRY _Alignas(128)

/* Keeps the compiler from working a pointer out again at each use, to save a register that it does not need.
 */
#define yoke_port_pin(pointer) __asm__("" : "+r"(pointer))

#ifdef YOKE_CHECKED
#define yoke_port_write_back(address, size) YOKE_UPKEEP(yoke_check_write_back(address, size))
#define yoke_port_invalidate(address, size) YOKE_UPKEEP(yoke_check_invalidate(address, size))
#define yoke_port_refresh(address, size) YOKE_UPKEEP(yoke_check_refresh(address, size))
#else
/* Linux keeps its processors coherent. */
#define yoke_port_write_back(address, size) ((void)(address), (void)(size))
#define yoke_port_invalidate(address, size) ((void)(address), (void)(size))
#define yoke_port_refresh(address, size) ((void)(address), (void)(size))
#endif

#define yoke_port_fence() __atomic_thread_fence(__ATOMIC_SEQ_CST)

/* An uneven pair: a light fence in one process and a heavy one in another order a store before a load on both
 * sides, as two real fences would. The light one costs nothing, the heavy one microseconds. */
#define yoke_port_light_fence() __atomic_signal_fence(__ATOMIC_SEQ_CST)
void yoke_port_heavy_fence(void);

/* How many of Yoke's mutexes and masks this thread holds or waits for. The scheduler keeps out meanwhile. */
extern _Thread_local volatile int yoke_port_mutexes;

YOKE_HOT yoke_port_key yoke_port_mask_interrupts(void)
{
    yoke_port_mutexes = yoke_port_mutexes + 1;
    yoke_port_light_fence(); /* the count before what it protects, as a signal sees them */
    return 0;
}

YOKE_HOT void yoke_port_unmask_interrupts(yoke_port_key key)
{
    (void)key;
    yoke_port_light_fence();
    yoke_port_mutexes = yoke_port_mutexes - 1;
}

/* The processor's own count of time, which is cheaper to read than the clock. It runs evenly, and alike on
 * all processors, only where Linux has made it its clock source, under this name. */
#if defined(__x86_64__)
#define YOKE_PORT_TICKS_SOURCE "tsc"
#define yoke_port_ticks() ((uint64_t)__builtin_ia32_rdtsc())
#else
#define YOKE_PORT_TICKS_SOURCE ""
#define yoke_port_ticks() yoke_port_now()
#endif

/* One turn of a spin. */
YOKE_HOT void yoke_port_relax(void)
{
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__) || defined(__arm__)
    __asm__ volatile("yield");
#endif
}

/* Starts to fetch a line that this thread is about to write. The address need not be valid. */
YOKE_HOT void yoke_port_prefetch(const volatile void *address)
{
#if defined(__x86_64__)
    __asm__ volatile("prefetchw %a0" : : "p"(address));
#else
    __builtin_prefetch((const void *)address, 1);
#endif
}

/* Gives the processor away once, if that is still worth it. `*yielding` is 0 at the start of each wait. */
enum yoke_yield yoke_port_yield(yoke_time *yielding, yoke_time deadline);

/* Nonzero, a yoke_error, once waits can no longer succeed. */
extern int yoke_port_failed __attribute__((visibility("hidden")));
#define yoke_port_failure() __atomic_load_n(&yoke_port_failed, __ATOMIC_RELAXED)

bool yoke_port_on_handler_thread(void);

/* Set to tell the watchdog that the process lives. */
extern bool yoke_port_progressed __attribute__((visibility("hidden")));

/* Bracket attach and detach, which cannot use the locks below because they reset them. */
void yoke_port_begin_setup(void);
void yoke_port_end_setup(void);

/* Has `forget` called in the child of every fork, which is no member. */
void yoke_port_after_fork(void (*forget)(void));

/* Zeroes a table without touching the pages that were never used. */
void yoke_port_forget(void *table, size_t size);

/* Whether it is in a board's shared memory, which takes only aligned accesses. */
bool yoke_port_is_in_device(const void *address);

/* Adds one to a word of the area that only processes write. */
void yoke_port_count(volatile uint32_t *word);

/* The member's descriptor. After _open any ring makes it readable; _narrow restricts that to some channels.
 */
int yoke_port_descriptor(void);
void yoke_port_descriptor_open(void);
void yoke_port_descriptor_narrow(uint32_t channels);

/* A biased lock; all zero is unlocked. The thread that it favours enters with plain loads and stores. Any
 * other takes a mutex, and pays a heavy fence to end the favour. */
struct yoke_thread {
    const void *inside[YOKE_LOCK_LEVELS];
    struct yoke_thread *next_free;
};

typedef struct {
    struct yoke_thread *favoured;
    struct yoke_thread *last; /* who entered through the mutex last, and how often in a row */
    uint32_t streak;
    uint32_t mutex;
} yoke_lock;

extern _Thread_local struct yoke_thread *yoke_port_thread;
void yoke_lock_enter_mutex(yoke_lock *lock, enum yoke_lock_level level);
void yoke_lock_leave_mutex(yoke_lock *lock);

/* Enters only if the lock favours this thread, and otherwise returns 0. */
YOKE_HOT yoke_port_key yoke_lock_enter_favoured(yoke_lock *lock, enum yoke_lock_level level)
{
    struct yoke_thread *thread = yoke_port_thread;
    if (!thread)
        __builtin_unreachable();
    __atomic_store_n(&thread->inside[level], lock, __ATOMIC_RELAXED);
    yoke_port_light_fence(); /* `inside` before `favoured`; the heavy side stores and loads the other way */
    if (__builtin_expect(__atomic_load_n(&lock->favoured, __ATOMIC_ACQUIRE) == thread, 1))
        return (yoke_port_key)thread;
    __atomic_store_n(&thread->inside[level], NULL, __ATOMIC_RELEASE);
    return 0;
}

YOKE_HOT void yoke_lock_leave_favoured(enum yoke_lock_level level, yoke_port_key key)
{
    __atomic_store_n(&((struct yoke_thread *)key)->inside[level], NULL, __ATOMIC_RELEASE);
}

YOKE_HOT yoke_port_key yoke_lock_enter(yoke_lock *lock, enum yoke_lock_level level)
{
    yoke_port_key key = yoke_lock_enter_favoured(lock, level);
    if (__builtin_expect(!key, 0))
        yoke_lock_enter_mutex(lock, level);
    return key;
}

YOKE_HOT void yoke_lock_leave(yoke_lock *lock, enum yoke_lock_level level, yoke_port_key key)
{
    if (__builtin_expect(key != 0, 1))
        yoke_lock_leave_favoured(level, key);
    else
        yoke_lock_leave_mutex(lock);
}

#endif
