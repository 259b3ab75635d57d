/* The rest of port.h for firmware: five more functions to define, and settings for the compiler's command
 * line. */
#ifndef YOKE_PORT_FIRMWARE_H
#define YOKE_PORT_FIRMWARE_H

/* Keeps out every other task and interrupt of this core that may call Yoke. Nests. */
yoke_port_key yoke_port_lock(void);
void yoke_port_unlock(yoke_port_key key);

/* Tells the callers on this core apart, for gates: never 0, odd in an interrupt handler and even outside, and
 * different for any two tasks or handlers of which one can pre-empt the other. The tasks of Yoke's own
 * scheduler may share one value. */
uintptr_t yoke_port_caller(void);

/* Define YOKE_PORT_COHERENT if this core has no data cache in front of shared memory, and omit these two. */
#ifdef YOKE_PORT_COHERENT
#define yoke_port_write_back(address, size) ((void)(address), (void)(size))
#define yoke_port_invalidate(address, size) ((void)(address), (void)(size))
#define yoke_port_refresh(address, size) ((void)(address), (void)(size))
#else
/* Writes the dirty lines that the bytes touch to memory, and waits until they are there. */
void yoke_port_write_back(const volatile void *address, size_t size);
/* Drops the lines that the bytes touch, so that the next load reads memory. */
void yoke_port_invalidate(const volatile void *address, size_t size);

/* Both, with no interrupt between them whose store would be dropped. A port need not define it. */
static inline void yoke_port_refresh(const volatile void *address, size_t size)
{
    yoke_port_key key = yoke_port_lock();
    yoke_port_write_back(address, size);
    yoke_port_invalidate(address, size);
    yoke_port_unlock(key);
}
#endif

/* Sizes of the private tables, each a power of two. */
#ifndef YOKE_PORT_QUEUES
#define YOKE_PORT_QUEUES 16u /* queues that this core reads; a hard limit */
#endif
#ifndef YOKE_PORT_SHELVES
#define YOKE_PORT_SHELVES 4u /* block sizes of pools that it uses; more only cost time */
#endif
#ifndef YOKE_PORT_OBJECTS
#define YOKE_PORT_OBJECTS 8u /* open objects of each other kind; a hard limit */
#endif

/* Looks at shared state before a wait sleeps, at most. */
#ifndef YOKE_PORT_SPINS
#define YOKE_PORT_SPINS 256u
#endif

/* The barrier: earlier loads and stores are complete, for every core, before later ones begin. */
#ifndef yoke_port_fence
#define yoke_port_fence() __atomic_thread_fence(__ATOMIC_SEQ_CST)
#endif

/* For atomic gates: returns a shared word, and stores `next` if it was `expected`, in one step for every core
 * and with a barrier on both sides. Cores that share a hardware lock can all define it with that instead. */
#if !defined(yoke_port_compare_swap) && defined(__GCC_HAVE_SYNC_COMPARE_AND_SWAP_4)
static inline uint32_t yoke_port_native_compare_swap(volatile uint32_t *word, uint32_t expected,
                                                     uint32_t next)
{
    yoke_port_fence();
    uint32_t found = __sync_val_compare_and_swap(word, expected, next);
    yoke_port_fence();
    return found;
}
#define yoke_port_compare_swap yoke_port_native_compare_swap
#endif
#ifdef yoke_port_compare_swap
#define YOKE_PORT_ATOMICS 1
#else
#define YOKE_PORT_ATOMICS 0
#define yoke_port_compare_swap(word, expected, next) ((void)(word), (void)(next), ~(uint32_t)(expected))
#endif

/* Define YOKE_PORT_REMOTEPROC for a core that Linux's remoteproc runs, and see port/remoteproc/doorbell.h.
 * Such a core can outlive a supervisor. The session is 0 while it has none, and differs for each. */
#ifdef YOKE_PORT_REMOTEPROC
extern volatile uint32_t yoke_doorbell_session;
#define YOKE_PORT_SESSIONS 1
#define yoke_port_session() yoke_doorbell_session
#else
#define YOKE_PORT_SESSIONS 0
#define yoke_port_session() 1u
#endif
#define yoke_port_failure() (yoke_port_session() ? 0 : YOKE_ERROR_SUPERVISOR)

/* What follows needs no porting. It is the firmware form of what port/linux/inline.h explains. */
#define YOKE_PORT_HAS_HEAVY_FENCE 0
#define YOKE_PORT_FAST_PATHS 0
#define YOKE_PORT_LANES 0
#define YOKE_PORT_COPIES_FREELY 0
#define YOKE_PORT_ROUTES 1u
#define YOKE_PORT_THREADS 0
#define YOKE_PORT_DETACH_RELEASES 0
#define YOKE_THREAD_LOCAL
#define YOKE_TABLE_ENTRY
#define yoke_port_pin(pointer) ((void)0)
#define YOKE_HOT static inline
#define YOKE_COLD static
#define YOKE_PORT_OPTIONAL __attribute__((weak))
#define yoke_port_in_interrupt() (yoke_port_caller() % 2 != 0)
#define yoke_port_mask_interrupts() yoke_port_lock()
#define yoke_port_unmask_interrupts(key) yoke_port_unlock(key)
#define yoke_port_light_fence() yoke_port_fence()
#define yoke_port_heavy_fence() yoke_port_fence()
#define yoke_port_ticks() yoke_port_now()
#define yoke_port_thread_number() 0u
#define yoke_port_relax() ((void)0)
#define yoke_port_prefetch(address) ((void)(address))
#define yoke_port_yield(yielding, deadline) ((void)(yielding), YOKE_YIELD_STOP)
#define yoke_port_on_handler_thread() false
#define yoke_port_begin_setup() ((void)0)
#define yoke_port_end_setup() ((void)0)
#define yoke_port_after_fork(forget) ((void)(forget))
#define yoke_port_at_thread_end(routine) ((void)(routine))
#define yoke_port_forget(table, size) __builtin_memset(table, 0, size)

typedef uint8_t yoke_lock;
#define yoke_lock_enter_favoured(lock, level) ((void)(lock), (yoke_port_key)0)
#define yoke_lock_leave_favoured(level, key) ((void)(key))
#define yoke_lock_enter(lock, level) ((void)(lock), yoke_port_lock())
#define yoke_lock_leave(lock, level, key) ((void)(lock), yoke_port_unlock(key))

#endif
