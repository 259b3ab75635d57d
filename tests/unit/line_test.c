/* The scheduler's lines, under seeded random use and by how many comparisons they take. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "tasks/line.h"

enum {
    ELEMENTS = 100
};

struct element {
    struct element *next, *previous;
    int key;
    int arrival; /* 0 outside the line */
};

static int comparisons;

static bool is_less(const struct element *element, const struct element *other)
{
    comparisons++;
    return element->key < other->key;
}

static void insert(struct element **line, struct element *element, int key)
{
    static int arrivals;
    *element = (struct element){.key = key, .arrival = ++arrivals};
    LINE_INSERT(line, element, is_less);
}

static void check_line(const struct element *first, int count)
{
    for (const struct element *element = first; element; element = element->next, count--) {
        const struct element *next = element->next;
        assert_ptr_equal((next ? next : first)->previous, element);
        assert_true(element->arrival);
        assert_true(!next || element->key < next->key ||
                    (element->key == next->key && element->arrival < next->arrival));
    }
    assert_int_equal(count, 0);
}

static void order_is_by_key_and_then_arrival(void **state)
{
    (void)state;
    unsigned seed = 1;
    for (int size = 1; size <= ELEMENTS; size *= 3) {
        struct element elements[ELEMENTS] = {0}, *line = NULL;
        for (int step = 0, count = 0; step < 2000; step++) {
            struct element *element = &elements[rand_r(&seed) % size];
            count += element->arrival ? -1 : 1;
            if (element->arrival) {
                LINE_REMOVE(&line, element);
                element->arrival = 0;
            } else {
                insert(&line, element, rand_r(&seed) % 8);
            }
            check_line(line, count);
        }
    }
}

static void either_end_is_found_at_once(void **state)
{
    (void)state;
    struct element elements[ELEMENTS], *line = NULL;
    for (int index = 0; index < ELEMENTS; index++) {
        comparisons = 0;
        insert(&line, &elements[index], index % 2 ? 0 : -index);
        assert_in_range(comparisons, 0, 2);
    }
    check_line(line, ELEMENTS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(order_is_by_key_and_then_arrival),
                                       cmocka_unit_test(either_end_is_found_at_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
