/* Lists, against an array as the model. */
#include <string.h>

#include "harness/harness.h"

enum {
    ELEMENTS = 12
};

static void close_list(yoke_handle list)
{
    CHECK_OK(yoke_list_close(list));
}

static yoke_list shared_list(void)
{
    yoke_list list = YOKE_NO_HANDLE;
    if (role == A)
        CHECK_OK(yoke_list_create("list", YOKE_NO_HANDLE, &list));
    else
        CHECK_OK(yoke_list_open("list", patiently(), &list));
    after_case(close_list, list);
    return list;
}

static void follows_the_model(void)
{
    yoke_list list = shared_list();
    yoke_list_element *model[ELEMENTS + 1] = {0};
    uint32_t count = 0;
    uint32_t seed = 1;
    for (int step = 0; role == B && step < 500; step++) {
        yoke_list_element *element = (yoke_list_element *)scratch() + random_below(&seed, ELEMENTS);
        uint32_t at = 0;
        while (at < count && model[at] != element)
            at++;
        if (at < count) {
            CHECK_FAILS(yoke_list_put_tail(list, element), EXISTS);
            CHECK_OK(yoke_list_remove(list, element));
            CHECK_FAILS(yoke_list_remove(list, element), NOT_FOUND);
            memmove(&model[at], &model[at + 1], (count-- - at) * sizeof(void *));
        } else {
            at = random_below(&seed, count + 1);
            CHECK_OK(at ? yoke_list_insert(list, element, model[at]) : yoke_list_put_head(list, element));
            memmove(&model[at + 1], &model[at], (++count - at) * sizeof(void *));
            model[at] = element;
        }
        element = NULL;
        for (at = 0; at <= count; at++) {
            CHECK_EQUAL(yoke_list_next(list, element, &element), at < count ? 0 : YOKE_ERROR_END);
            CHECK(element == model[at]);
        }
        CHECK_EQUAL(yoke_list_count(list), count);
    }
}

static void survives_contention_and_reports_a_bad_link(void)
{
    yoke_list list = shared_list();
    yoke_list_element *element = (yoke_list_element *)scratch() + role;
    for (int step = 0; step < 300; step++) {
        CHECK_OK(yoke_list_put_tail(list, element));
        CHECK_OK(step % 2 ? yoke_list_take_head(list, &element) : yoke_list_take_tail(list, &element));
    }
    CHECK_OK(yoke_list_put_tail(list, element));
    meet();
    if (role != A)
        return;
    yoke_pointer next = element->next;
    element->next = 2;
    CHECK_FAILS(yoke_list_remove(list, element), CORRUPT);
    CHECK_FAILS(yoke_list_check(list), CORRUPT);
    element->next = next;
    CHECK_OK(yoke_list_check(list));
    CHECK_EQUAL(yoke_list_count(list), ROLES);
}

CASES(CASE(follows_the_model), CASE(survives_contention_and_reports_a_bad_link))
