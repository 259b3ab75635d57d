/* Yoke's gates and heap, and the locks that the gates are compared with. */
#include "bench/sharing.h"

#include <pthread.h>

#include "bench/contenders/member.h"

static yoke_gate gate;
static yoke_heap heap;

static void open_gate(struct bench_side *side)
{
    member_attach(side);
    if (side->index == 0)
        member_check(yoke_gate_create(NULL, side->shared), "create a gate");
    bench_barrier(side);
    gate = *(yoke_gate *)side->shared;
    member_check(yoke_gate_open_handle(gate), "open the gate");
}

static void pass_gate(struct bench_side *side)
{
    member_check(yoke_gate_enter(gate, YOKE_FOREVER), "enter");
    sharing_work(side);
    member_check(yoke_gate_leave(gate), "leave");
}

static void open_mutex(struct bench_side *side)
{
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    if (side->index == 0)
        pthread_mutex_init(side->shared, &attributes);
    bench_barrier(side);
}

static void pass_mutex(struct bench_side *side)
{
    pthread_mutex_lock(side->shared);
    sharing_work(side);
    pthread_mutex_unlock(side->shared);
}

static void pass_ticket_lock(struct bench_side *side)
{
    uint32_t *next = side->shared;
    uint32_t *serving = next + 1;
    uint32_t ticket = __atomic_fetch_add(next, 1, __ATOMIC_RELAXED);
    while (__atomic_load_n(serving, __ATOMIC_ACQUIRE) != ticket)
        bench_relax();
    sharing_work(side);
    __atomic_store_n(serving, ticket + 1, __ATOMIC_RELEASE);
}

#define LOCK_ROWS(pass, ...)                                                          \
    static void run_##pass(struct bench_side *side, uint64_t count, uint64_t *stamps) \
    {                                                                                 \
        for (uint64_t index = 0; index < count; index++) {                            \
            pass(side);                                                               \
            if (side->index == 0)                                                     \
                bench_stamp(stamps, index);                                           \
        }                                                                             \
    }                                                                                 \
    BENCH_ROW(.scenario = "gate-free", .run = run_##pass, __VA_ARGS__)                \
    BENCH_ROW(.scenario = "gate-contended", .run = run_##pass, __VA_ARGS__)

LOCK_ROWS(pass_gate, .contender = "yoke", .description = "fair, re-entrant, survives a death",
          .service = &member_service, .open = open_gate, .close = member_detach)
LOCK_ROWS(pass_mutex, .contender = "mutex", .description = "robust, process-shared, unfair",
          .open = open_mutex)
LOCK_ROWS(pass_ticket_lock, .contender = "ticket", .description = "a bare ticket lock")

static void open_heap(struct bench_side *side)
{
    member_attach(side);
    member_check(yoke_heap_create(NULL, SHARING_HEAP_BYTES, &heap), "create a heap");
}

static void *allocate(size_t size)
{
    void *block = NULL;
    member_check(yoke_heap_alloc(heap, size, 0, &block), "allocate");
    return block;
}

static void release(void *block)
{
    member_check(yoke_heap_free(heap, block), "free");
}

static void run_heap(struct bench_side *side, uint64_t count, uint64_t *stamps)
{
    (void)side;
    (void)stamps;
    sharing_churn(count, allocate, release);
}

BENCH_ROW(.scenario = "heap", .contender = "yoke", .description = "under its gate, all checks on",
          .service = &member_service, .open = open_heap, .run = run_heap, .close = member_detach)
