/* Each access runs once on plain memory and once on a window whose model is plain memory, and the two must
 * agree. */
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

#include "window/window.h"

#define LOW 0x02620000UL
#define HIGH 0xFFF0A000UL /* too far for a 32-bit displacement */

enum {
    WORDS = 128,
    THREADS = 3,
    TURNS = 2000
};

static volatile uint32_t model[WORDS];
static volatile unsigned loads, stores;

static uint32_t load(void *context, uint32_t offset)
{
    (void)context;
    loads++;
    return model[offset / 4];
}

static void store(void *context, uint32_t offset, uint32_t value, uint32_t lanes)
{
    (void)context;
    stores++;
    model[offset / 4] = (model[offset / 4] & ~lanes) | value;
}

YOKE_WINDOW(low, .name = "the low window", .address = LOW, .size = sizeof model, .load = load,
            .store = store);
YOKE_WINDOW(high, .name = "the high window", .address = HIGH, .size = sizeof model, .load = load,
            .store = store);

struct block {
    uint32_t words[WORDS / 2];
};

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a type
#define AT(type, offset) (*(volatile type *)(base + (offset)))

#define INTEGERS(type)                                                                  \
    AT(type, 8) = (type)seed;                                                           \
    AT(type, 16) = 0x71;                                                                \
    AT(type, 24) |= 1;                                                                  \
    AT(type, 32) &= (type)~seed;                                                        \
    AT(type, 40) ^= (type)0x12345678;                                                   \
    AT(type, 48) = (type)(AT(type, 48) >> 3);                                           \
    AT(type, 56) = (type)~AT(type, 56);                                                 \
    AT(type, 64)++;                                                                     \
    AT(type, 72) = AT(type, 80) > (type)seed;                                           \
    sum += (uint64_t)AT(type, 88) * 1000;                                               \
    sum += (uint64_t)((type)seed / AT(type, 16));                                       \
    sum += AT(type, 96) & 0x40 ? 3U : 5U;                                               \
    sum += (uint64_t)((double)AT(type, 16) * 1.5);                                      \
    sum += (uint64_t)(AT(type, 16) * 2.5L);                                             \
    sum += (uint64_t)__builtin_popcount((unsigned)AT(type, 104));                       \
    sum += (uint64_t)__atomic_fetch_add(&AT(type, 112), 3, __ATOMIC_SEQ_CST);           \
    sum += (uint64_t)__atomic_exchange_n(&AT(type, 120), (type)seed, __ATOMIC_SEQ_CST); \
    sum += __sync_bool_compare_and_swap(&AT(type, 120), (type)seed, 9)

#define FLOATS(type)                       \
    AT(type, 128) = (type)(seed % 1000);   \
    AT(type, 128) = AT(type, 128) * 3 + 1; \
    sum += (uint64_t)AT(type, 128);        \
    sum += AT(type, 128) > 500

static uint64_t seventh(int a, int b, int c, int d, int e, int f, uint64_t g)
{
    return (uint64_t)(a + b + c + d + e + f) + g;
}

typedef uint64_t (*function)(int, int, int, int, int, int, uint64_t);

/* Inlined, so that a constant base becomes part of the instructions. */
// statements
__attribute__((always_inline)) static inline uint64_t exercise(uintptr_t base, uint32_t seed)
{
    uint64_t sum = 0;
    INTEGERS(uint8_t);
    INTEGERS(int16_t);
    INTEGERS(uint32_t);
    INTEGERS(int32_t);
    INTEGERS(uint64_t);
    FLOATS(float);
    FLOATS(double);
    AT(uint32_t, 144) = __builtin_bswap32(AT(uint32_t, 148));
    AT(function, 152) = seventh;
    sum += AT(function, 152)(1, 2, 3, 4, 5, 6, AT(uint64_t, 160));
    struct block copy = AT(struct block, 0);
    copy.words[seed % 8]++;
    AT(struct block, sizeof copy) = copy;
    return sum;
}

static void fill(volatile uint32_t *words, uint32_t seed)
{
    for (uint32_t index = 0; index < WORDS; index++)
        words[index] = (seed + index) * 2654435761U >> 2;
}

static void windows_behave_like_memory(void)
{
    static _Alignas(64) volatile uint32_t plain[WORDS];
    static volatile uintptr_t unknown = LOW;
    for (uint32_t seed = 1; seed < 100000; seed = seed * 7 + 1) {
        fill(plain, seed);
        uint64_t expected = exercise((uintptr_t)plain, seed);
        for (int way = 0; way < 3; way++) {
            fill(model, seed);
            assert_int_equal(way == 0   ? exercise(LOW, seed)
                             : way == 1 ? exercise(HIGH, seed)
                                        : exercise(unknown, seed),
                             expected);
            assert_memory_equal((const void *)model, (const void *)plain, sizeof model);
        }
    }
}

#define COUNTS(statement, loaded, stored) \
    loads = stores = 0;                   \
    statement;                            \
    assert_int_equal(loads, loaded);      \
    assert_int_equal(stores, stored)

static void the_model_sees_each_access_once(void)
{
    const uintptr_t base = LOW;
    uint32_t value = 7;
    COUNTS(AT(uint32_t, 0) = 0, 0, 1);
    COUNTS(AT(uint32_t, 0) = 0, 0, 1);
    COUNTS(AT(uint8_t, 1) = 2, 0, 1);
    COUNTS(AT(uint32_t, 0) |= 1, 1, 1);
    COUNTS(assert_true(AT(uint32_t, 0) == 0x201), 1, 0);
    COUNTS(AT(uint64_t, 8) = 1, 0, 2);
    COUNTS(yoke_window_write(&low, LOW + 2, &value, sizeof value), 0, 2);
    COUNTS(yoke_window_read(&low, LOW, &value, sizeof value), 1, 0);
    assert_int_equal(value, 0x70201);
}

static _Atomic uint32_t ticks;

static void add_one(void)
{
    __atomic_fetch_add((volatile uint32_t *)LOW, 1, __ATOMIC_RELAXED);
}

static void tick(int number)
{
    (void)number;
    add_one();
    ticks++;
}

static void *add_many(void *unused)
{
    for (int turn = 0; turn < TURNS || ticks < 5; turn++) {
        add_one();
        __atomic_fetch_add((volatile uint32_t *)HIGH + 1, 1, __ATOMIC_RELAXED);
    }
    return unused;
}

static void threads_and_handlers_lose_nothing(void)
{
    model[0] = model[1] = 0;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = tick}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 500}, {0, 500}}, NULL);
    pthread_t threads[THREADS];
    for (int index = 0; index < THREADS; index++)
        assert_int_equal(pthread_create(&threads[index], NULL, add_many, NULL), 0);
    sigset_t alarm;
    sigemptyset(&alarm);
    sigaddset(&alarm, SIGALRM);
    pthread_sigmask(SIG_BLOCK, &alarm, NULL);
    for (int index = 0; index < THREADS; index++)
        pthread_join(threads[index], NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 0}, {0, 0}}, NULL);
    assert_true(model[1] >= THREADS * TURNS);
    assert_int_equal(model[0], model[1] + ticks);
}

static void other_faults_stay_crashes(void)
{
    static const uintptr_t addresses[] = {16, LOW + sizeof model, LOW + sizeof model - 4, LOW};
    for (size_t index = 0; index < sizeof addresses / sizeof *addresses; index++) {
        pid_t child = fork();
        if (child == 0) {
            setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
            if (addresses[index] == LOW)
                ((void (*)(void))addresses[index])();
            else
                *(volatile uint64_t *)addresses[index] = 1;
            _exit(0);
        }
        int status;
        assert_int_equal(waitpid(child, &status, 0), child);
        assert_true(WIFSIGNALED(status));
        assert_int_equal(WTERMSIG(status), SIGSEGV);
    }
}

static void the_heap_grows_past_a_window(void)
{
    static void *blocks[1024];
    for (size_t index = 0; index < sizeof blocks / sizeof *blocks; index++)
        assert_non_null(blocks[index] = malloc(65536));
    const uintptr_t base = LOW;
    COUNTS(AT(uint32_t, 0) = 1, 0, 1);
}

int main(void)
{
    /* cmocka's runner would take SIGSEGV for itself, so only its assertions are used. This makes them speak.
     */
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    windows_behave_like_memory();
    the_model_sees_each_access_once();
    threads_and_handlers_lose_nothing();
    other_faults_stay_crashes();
    the_heap_grows_past_a_window();
    return 0;
}
