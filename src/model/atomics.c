/* -fsanitize=thread leaves atomic operations to its library. In cached memory they are atomic only within one
 * cache, as on the chips. */
#include "model/hooks.h"

#define ORDER __ATOMIC_SEQ_CST

HOOK_INLINE void announce(const volatile void *address, size_t size, enum access access, uintptr_t after)
{
    on_access(address, size, access, after);
}

#define UPDATE(bits, name, builtin)                                                                  \
    uint##bits##_t __tsan_atomic##bits##_##name(volatile uint##bits##_t *word, uint##bits##_t value, \
                                                int order)                                           \
    {                                                                                                \
        (void)order;                                                                                 \
        announce(word, sizeof *word, ACCESS_READ, AFTER);                                            \
        announce(word, sizeof *word, ACCESS_WRITE, AFTER);                                           \
        return builtin(word, value, ORDER);                                                          \
    }

#define COMPARE(bits, strength)                                                                            \
    bool __tsan_atomic##bits##_compare_exchange_##strength(volatile uint##bits##_t *word,                  \
                                                           uint##bits##_t *expected, uint##bits##_t value, \
                                                           int order, int failure_order)                   \
    {                                                                                                      \
        (void)order;                                                                                       \
        (void)failure_order;                                                                               \
        announce(word, sizeof *word, ACCESS_READ, AFTER);                                                  \
        if (*word == *expected)                                                                            \
            announce(word, sizeof *word, ACCESS_WRITE, AFTER);                                             \
        return __atomic_compare_exchange_n(word, expected, value, false, ORDER, ORDER);                    \
    }

#define ATOMICS(bits)                                                                                \
    uint##bits##_t __tsan_atomic##bits##_load(const volatile uint##bits##_t *word, int order)        \
    {                                                                                                \
        (void)order;                                                                                 \
        announce(word, sizeof *word, ACCESS_READ, AFTER);                                            \
        return __atomic_load_n(word, ORDER);                                                         \
    }                                                                                                \
    void __tsan_atomic##bits##_store(volatile uint##bits##_t *word, uint##bits##_t value, int order) \
    {                                                                                                \
        announce(word, sizeof *word, ACCESS_WRITE, AFTER);                                           \
        __atomic_store_n(word, value, __ATOMIC_RELEASE);                                             \
        __tsan_atomic_thread_fence(order);                                                           \
    }                                                                                                \
    UPDATE(bits, exchange, __atomic_exchange_n)                                                      \
    UPDATE(bits, fetch_add, __atomic_fetch_add)                                                      \
    UPDATE(bits, fetch_sub, __atomic_fetch_sub)                                                      \
    UPDATE(bits, fetch_and, __atomic_fetch_and)                                                      \
    UPDATE(bits, fetch_or, __atomic_fetch_or)                                                        \
    UPDATE(bits, fetch_xor, __atomic_fetch_xor)                                                      \
    UPDATE(bits, fetch_nand, __atomic_fetch_nand)                                                    \
    COMPARE(bits, strong)                                                                            \
    COMPARE(bits, weak)

void __tsan_atomic_thread_fence(int order)
{
    if ((order & 0xFF) == __ATOMIC_SEQ_CST) /* higher bits are flags */
        __atomic_thread_fence(__ATOMIC_SEQ_CST);
    else
        __atomic_thread_fence(__ATOMIC_ACQ_REL);
}

/* Being a call is all that it takes. */
void __tsan_atomic_signal_fence(int order)
{
    (void)order;
}

ATOMICS(8)
ATOMICS(16)
ATOMICS(32)
ATOMICS(64)
