/* The copies for device memory, at every alignment and overlap. The sanitizer catches an unaligned access. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>
#include <yoke/aligned.h>

#include "port/port.h"

enum {
    OFFSETS = 24,
    SIZES = 40,
    BYTES = OFFSETS + SIZES
};

/* The first half stands for the board's memory. */
static _Alignas(16) uint8_t memory[2 * BYTES], expected[2 * BYTES];
static unsigned library_calls;

bool yoke_port_is_in_device(const void *address)
{
    return (uintptr_t)address - (uintptr_t)memory < BYTES;
}

/* The build renames aligned.c's calls to these. */
void *counted_memmove(void *to, const void *from, size_t size);
void *counted_memset(void *to, int value, size_t size);

void *counted_memmove(void *to, const void *from, size_t size)
{
    library_calls++;
    return memmove(to, from, size);
}

void *counted_memset(void *to, int value, size_t size)
{
    library_calls++;
    return memset(to, value, size);
}

static void start_afresh(void)
{
    for (size_t i = 0; i < sizeof memory; i++)
        memory[i] = expected[i] = (uint8_t)(i + 1);
    library_calls = 0;
}

static size_t place(size_t number)
{
    return number / OFFSETS * BYTES + number % OFFSETS;
}

static void check_move(size_t to, size_t from, size_t size)
{
    start_afresh();
    memmove(expected + to, expected + from, size);
    assert_ptr_equal(yoke_aligned_move_within(memory + to, memory + from, size, size), memory + to);
    assert_memory_equal(memory, expected, sizeof memory);
    assert_int_equal(library_calls, to >= BYTES && from >= BYTES);
}

static void moves(void **state)
{
    (void)state;
    for (size_t to = 0; to < 2 * (size_t)OFFSETS; to++) {
        for (size_t from = 0; from < 2 * (size_t)OFFSETS; from++) {
            for (size_t size = 0; size <= SIZES; size++)
                check_move(place(to), place(from), size);
        }
    }
}

static void sets(void **state)
{
    (void)state;
    for (size_t number = 0; number < 2 * (size_t)OFFSETS; number++) {
        for (size_t size = 0, to = place(number); size <= SIZES; size++) {
            start_afresh();
            memset(expected + to, 0xA5, size);
            assert_ptr_equal(yoke_aligned_set_within(memory + to, (int8_t)0xA5, size, size), memory + to);
            assert_memory_equal(memory, expected, sizeof memory);
            assert_int_equal(library_calls, to >= BYTES);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(moves), cmocka_unit_test(sets)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
