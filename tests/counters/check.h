/* Each program here is a list of cases. It runs the one that its argument names, or else all. */
#ifndef TESTS_COUNTERS_CHECK_H
#define TESTS_COUNTERS_CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <yoke/yoke.h>

static inline void check_within(int line, const char *text, int64_t actual, int64_t least, int64_t most)
{
    if (actual >= least && actual <= most)
        return;
    printf("line %d: %s is %ld, not %ld to %ld\n", line, text, (long)actual, (long)least, (long)most);
    exit(EXIT_FAILURE);
}

#define CHECK_WITHIN(actual, least, most) \
    check_within(__LINE__, #actual, (int64_t)(actual), (int64_t)(least), (int64_t)(most))
#define CHECK_EQUAL(actual, expected) \
    check_within(__LINE__, #actual, (int64_t)(actual), (int64_t)(expected), (int64_t)(expected))
#define CHECK(condition) check_within(__LINE__, #condition, !!(condition), 1, 1)
#define CHECK_OK(call) CHECK_WITHIN(call, 0, INT32_MAX)
#define CHECK_FAILS(call, error) CHECK_EQUAL(call, YOKE_ERROR_##error)

/* For what an interrupt brings about. Only a hang reaches the deadline. */
#define AWAIT(condition)                                            \
    for (yoke_time await_end = yoke_after_ms(60000); !(condition);) \
    CHECK(yoke_now() < await_end)

/* Firmware's model also sees the stack, and the way into and out of the library. */
#ifdef __linux__
#define OVERHEAD 8
#else
#define OVERHEAD 80
#endif

#define LINE 64u
#define NEVER_INLINED __attribute__((noinline, noclone))

/* Reads one byte in each of some lines that nothing has touched yet, or of the same lines again. */
static inline const volatile char *fresh_lines(unsigned count)
{
    static _Alignas(LINE) volatile char memory[2u << 20];
    static size_t used;
    CHECK(count <= (sizeof memory - used) / LINE);
    used += (size_t)count * LINE;
    return memory + used - (size_t)count * LINE;
}

NEVER_INLINED static void read_lines(const volatile char *lines, unsigned count)
{
    for (size_t line = 0; line < count; line++)
        (void)lines[line * LINE];
}

static inline void miss(unsigned count)
{
    read_lines(fresh_lines(count), count);
}

struct test_case {
    const char *name;
    void (*body)(void);
};

/* clang-format off */
#define CASE(body) {#body, body}
/* clang-format on */

static inline int run_cases(const struct test_case *cases, size_t count, const char *wanted)
{
    size_t run = 0;
    for (const struct test_case *one = cases; one < cases + count; one++) {
        if (wanted && strcmp(wanted, one->name) != 0)
            continue;
        one->body();
        printf("%s passed\n", one->name);
        run++;
    }
    return run ? EXIT_SUCCESS : EXIT_FAILURE;
}

#define RUN_CASES(cases, count, arguments) \
    run_cases(cases, sizeof(cases) / sizeof *(cases), (count) > 1 ? (arguments)[1] : NULL)

#endif
