#include "stores.h"

#include "base/wait.h"

void (*before_store)(void);
void (*before_sleep)(void);
void (*before_load)(void);

static bool awaiting_answer;

static bool is_shared(const volatile void *address)
{
    return (uintptr_t)address - (uintptr_t)yoke_local.header <
               (yoke_local.header ? yoke_local.layout.size : 0) ||
           yoke_pointer_to((const void *)address) != YOKE_NULL_POINTER;
}

static void store(const volatile void *address)
{
    if (before_store && !awaiting_answer && is_shared(address))
        before_store();
}

/* The supervisor may be asleep or not. Setting its hint makes every request take the longer way, and ring. */
static void load(const volatile void *address)
{
    yoke_word *wanted = yoke_local.self ? &yoke_member(yoke_local.layout.cores)->general.wanted : NULL;
    if (before_store && wanted && address == wanted)
        *wanted = 1;
    if (before_load && is_shared(address))
        before_load();
}

/* Replaces the library's weak name. */
int yoke_wait_for(yoke_attempt *attempt, void *context, struct yoke_wire_signal *signal, yoke_time deadline)
{
    if (!yoke_local.asking)
        return yoke_wait_alone(attempt, context, signal, deadline);
    awaiting_answer = true;
    int result = yoke_wait_alone(attempt, context, signal, deadline);
    awaiting_answer = false;
    signal->wanted = 0;
    return result;
}

void __real_yoke_port_sleep(uint32_t ticket, uint32_t channels, yoke_time deadline);

void __wrap_yoke_port_sleep(uint32_t ticket, uint32_t channels, yoke_time deadline)
{
    if (before_sleep && !awaiting_answer)
        before_sleep();
    __real_yoke_port_sleep(ticket, channels, deadline);
}

/* What the compiler calls. The linker names any that a new use in the library needs. */

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define ACCESSES(size) \
    void __tsan_read##size(void *address) { load(address); } \
    void __tsan_write##size(void *address) { store(address); } \
    void __tsan_unaligned_read##size(void *address) { load(address); } \
    void __tsan_unaligned_write##size(void *address) { store(address); }

#define CHANGE(bits, name, builtin) \
    uint##bits##_t __tsan_atomic##bits##_##name(volatile uint##bits##_t *address, uint##bits##_t value) \
    { store(address); return builtin(address, value, __ATOMIC_SEQ_CST); }

#define ATOMICS(bits) \
    CHANGE(bits, store, __atomic_exchange_n) \
    CHANGE(bits, exchange, __atomic_exchange_n) \
    CHANGE(bits, fetch_add, __atomic_fetch_add) \
    CHANGE(bits, fetch_sub, __atomic_fetch_sub) \
    CHANGE(bits, fetch_and, __atomic_fetch_and) \
    CHANGE(bits, fetch_or, __atomic_fetch_or) \
    uint##bits##_t __tsan_atomic##bits##_load(const volatile uint##bits##_t *address) \
    { return __atomic_load_n(address, __ATOMIC_SEQ_CST); } \
    uint##bits##_t __tsan_atomic##bits##_compare_exchange_val(volatile uint##bits##_t *address, \
                                                              uint##bits##_t expected, uint##bits##_t next) \
    { store(address); return __sync_val_compare_and_swap(address, expected, next); } \
    bool __tsan_atomic##bits##_compare_exchange_strong(volatile uint##bits##_t *address, \
                                                       uint##bits##_t *expected, uint##bits##_t next) \
    { store(address); \
      return __atomic_compare_exchange_n(address, expected, next, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST); }
/* NOLINTEND(bugprone-macro-parentheses) */

ACCESSES(1) ACCESSES(2) ACCESSES(4) ACCESSES(8) ACCESSES(16) ACCESSES(_range)
ATOMICS(8) ATOMICS(32) ATOMICS(64)

void __tsan_atomic_thread_fence(void) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void __tsan_atomic_signal_fence(void) {}
void __tsan_func_entry(void) {}
void __tsan_func_exit(void) {}
void __tsan_init(void) {}
/* clang-format on */
