/* Cores, time, regions and the name table. */
#include <string.h>

#include "harness/harness.h"

enum {
    SR0,
    BOARD,
    CACHED,
    PAIR,
    REGIONS
};
enum {
    HOST,
    ONE,
    TWO
};

static void cores_have_ids_and_names(void)
{
    static const char *const names[] = {"HOST", "ONE", "TWO"};
    CHECK_EQUAL(yoke_core_self(), core_of(role));
    for (int core = 0; core < ROLES; core++) {
        CHECK_EQUAL(yoke_core_id(names[core]), core);
        CHECK(strcmp(yoke_core_name(core), names[core]) == 0);
    }
    CHECK_FAILS(yoke_core_id("host"), NOT_FOUND);
    CHECK_FAILS(yoke_core_id("HOS"), NOT_FOUND);
    CHECK_FAILS(yoke_core_id("HOSTS"), NOT_FOUND);
    CHECK_FAILS(yoke_core_id(""), NOT_FOUND);
    CHECK(yoke_core_id(NULL) < 0);
    CHECK(yoke_core_name(-1) == NULL);
    CHECK(yoke_core_name(ROLES) == NULL);
}

static void attaching_is_counted(void)
{
    yoke_queue queue = shared_queue(A);
    CHECK_OK(yoke_attach());
    CHECK_OK(yoke_detach());
    meet();
    CHECK_EQUAL(yoke_queue_core(queue), core_of(A));
}

static void detaching_releases_everything_and_can_be_undone(void)
{
    yoke_pool pool = YOKE_NO_HANDLE;
    yoke_queue queue = shared_queue(B);
    if (role == B)
        CHECK_OK(yoke_pool_create("kept", 4, 1000, &pool));
    for (uint32_t round = 0; round < 3; round++) {
        if (role == B)
            CHECK_EQUAL(get_number(queue), round);
        if (role != A)
            continue;
        yoke_queue own;
        CHECK_OK(yoke_pool_open("kept", patiently(), &pool));
        CHECK_OK(yoke_queue_create("own", &own));
        put_number(own, pool, 0);
        put_number(queue, pool, round);
        new_number(pool, 0);
        leave_system();
        CHECK_FAILS(yoke_core_self(), NOT_ATTACHED);
        join_system();
        CHECK_FAILS(yoke_queue_count(own), BAD_HANDLE);
        CHECK_FAILS(yoke_pool_close(pool), BAD_HANDLE);
    }
    meet();
    if (role == B) {
        take_every_block(pool, 1000);
        CHECK_OK(yoke_pool_close(pool));
    }
}

static void each_error_has_its_own_text(void)
{
    for (int error = YOKE_OK; error >= YOKE_ERROR_PEER_GONE; error--)
        for (int other = error - 1; other >= YOKE_ERROR_PEER_GONE - 1; other--)
            CHECK(strcmp(yoke_error_text(error), yoke_error_text(other)) != 0);
    CHECK(yoke_error_text(INT32_MIN) != NULL);
    CHECK(yoke_error_text(INT32_MAX) != NULL);
}

static void sleep_lasts_until_its_deadline(void)
{
    yoke_time start = yoke_now();
    yoke_time deadline = yoke_after_us(1500);
    CHECK(start > YOKE_NO_WAIT);
    CHECK(deadline >= start + 1500000);
    yoke_sleep_until(deadline);
    CHECK(yoke_now() >= deadline);
    yoke_sleep_until(YOKE_NO_WAIT);
    CHECK(yoke_after_ms(UINT32_MAX) >= start + UINT64_C(1000000) * UINT32_MAX);
    CHECK(yoke_after_us(UINT32_MAX) >= start + UINT64_C(1000) * UINT32_MAX);
}

static yoke_region_info describe(int region)
{
    yoke_region_info info;
    CHECK_OK(yoke_region_describe(region, &info));
    return info;
}

static void regions_are_as_the_file_says(void)
{
    static const char *const names[] = {"SR0", "BOARD", "CACHED", "PAIR"};
    static const uint32_t kibibytes[] = {4096, 64, 256, 64};
    CHECK_EQUAL(yoke_region_count(), REGIONS);
    for (int region = 0; region < REGIONS; region++) {
        yoke_region_info info = describe(region);
        CHECK_EQUAL(yoke_region_id(names[region]), region);
        CHECK(strcmp(info.name, names[region]) == 0);
        CHECK_EQUAL(info.size, kibibytes[region] * 1024);
        CHECK_EQUAL(info.heap, region != BOARD);
        CHECK_EQUAL(info.owner, region == PAIR ? ONE : HOST);
        CHECK_EQUAL(info.base == NULL, region == PAIR && yoke_core_self() == TWO);
    }
    CHECK(describe(CACHED).cached && !describe(BOARD).cached);
    CHECK_EQUAL(describe(CACHED).line, 128);

    yoke_region_info info;
    CHECK_FAILS(yoke_region_id("SR"), NOT_FOUND);
    CHECK_FAILS(yoke_region_describe(-1, &info), ARGUMENT);
    CHECK_FAILS(yoke_region_describe(REGIONS, &info), ARGUMENT);
    CHECK_FAILS(yoke_region_describe(SR0, NULL), ARGUMENT);
}

static void pointers_are_region_and_offset(void)
{
    for (int region = 0; region < REGIONS; region++) {
        yoke_region_info info = describe(region);
        yoke_pointer first = (uint32_t)region << 30;
        if (!info.base) {
            CHECK(yoke_pointer_address(first) == NULL);
            continue;
        }
        char *last = (char *)info.base + info.size - 1;
        CHECK_EQUAL(yoke_pointer_from(info.base), first);
        CHECK_EQUAL(yoke_pointer_from(last), first + info.size - 1);
        CHECK(yoke_pointer_address(first + info.size - 1) == last);
        CHECK(yoke_pointer_address(first + info.size) == NULL);
        CHECK_EQUAL(yoke_region_of(info.base), region);
        CHECK_EQUAL(yoke_region_of(last), region);
        CHECK(yoke_region_of(last + 1) != region);
    }
    int local = 0;
    CHECK_EQUAL(yoke_pointer_from(NULL), YOKE_NULL_POINTER);
    CHECK_EQUAL(yoke_pointer_from(&local), YOKE_NULL_POINTER);
    CHECK(yoke_pointer_address(YOKE_NULL_POINTER) == NULL);
    CHECK_FAILS(yoke_region_of(NULL), FOREIGN);
    CHECK_FAILS(yoke_region_of(&local), FOREIGN);
}

static void data_passes_by_pointer_in_a_cached_region(void)
{
    enum {
        SIZE = 1000
    };
    yoke_pool pool = shared_pool_with(A, &(yoke_pool_config){.blocks = {{SIZE, 1}}, .region = CACHED});
    void *bytes = NULL;
    if (role == A) {
        CHECK_OK(yoke_pool_alloc(pool, SIZE, YOKE_NO_WAIT, &bytes));
        fill_pattern(bytes, SIZE, (uint32_t)core_of(A));
        CHECK_OK(yoke_cache_write_back(bytes, SIZE));
    }
    bytes = yoke_pointer_address(share(A, yoke_pointer_from(bytes)));
    CHECK_EQUAL(yoke_region_of(bytes), CACHED);
    CHECK_OK(yoke_cache_invalidate(bytes, SIZE));
    CHECK(has_pattern(bytes, SIZE, (uint32_t)core_of(A)));
    meet();
    if (role == A)
        CHECK_OK(yoke_message_free(bytes));
}

static void cache_upkeep_stays_within_a_region(void)
{
    int (*const calls[])(const void *, size_t) = {yoke_cache_write_back, yoke_cache_invalidate};
    for (size_t index = 0; index < COUNT_OF(calls); index++) {
        yoke_region_info info = describe(CACHED);
        CHECK_OK(calls[index](info.base, info.size));
        CHECK_OK(calls[index](scratch(), SCRATCH_BYTES));
        CHECK_FAILS(calls[index](info.base, info.size + 1), FOREIGN);
        CHECK_FAILS(calls[index]((char *)info.base + 8, SIZE_MAX), FOREIGN);
        CHECK_FAILS(calls[index](&info, sizeof info), FOREIGN);
    }
}

static void a_hidden_region_is_unreachable(void)
{
    const yoke_pool_config config = {.blocks = {{64, 2}}, .region = PAIR};
    yoke_queue outside = shared_queue(role_of(TWO));
    yoke_queue inside = shared_queue(role_of(ONE));
    yoke_pool pool;
    int self = yoke_core_self();
    if (self == HOST)
        CHECK_OK(yoke_pool_create_with("pair", &config, &pool));
    meet();
    if (self == TWO) {
        CHECK_FAILS(yoke_pool_open("pair", YOKE_NO_WAIT, &pool), UNREACHABLE);
        CHECK_FAILS(yoke_pool_create_with("other", &config, &pool), UNREACHABLE);
    } else if (self == HOST) {
        void *message = new_number(pool, 5);
        CHECK_FAILS(yoke_queue_put(outside, message), UNREACHABLE);
        CHECK_OK(yoke_queue_put(inside, message));
    } else {
        void *message = get_message(inside);
        CHECK_FAILS(yoke_queue_put(outside, message), UNREACHABLE);
        CHECK_OK(yoke_message_free(message));
    }
    meet();
    if (self == HOST)
        CHECK_OK(yoke_pool_close(pool));
}

static void names_carry_values_of_any_size(void)
{
    static const uint32_t sizes[] = {0, 1, 3, 4, 255, YOKE_VALUE_MAX};
    for (size_t index = 0; index < COUNT_OF(sizes); index++) {
        uint32_t size = sizes[index];
        uint8_t buffer[YOKE_VALUE_MAX + 2];
        uint8_t *value = buffer + 1; /* callers need not align it */
        if (role == A) {
            fill_pattern(value, size, size);
            CHECK_OK(yoke_name_add("value", value, size));
        }
        meet();
        memset(buffer, 0xAA, sizeof buffer);
        if (size > 0)
            CHECK_FAILS(yoke_name_find("value", value, size - 1, YOKE_NO_WAIT), TOO_BIG);
        CHECK_EQUAL(yoke_name_find("value", value, size, YOKE_NO_WAIT), size);
        CHECK(has_pattern(value, size, size));
        CHECK_EQUAL(value[size], 0xAA);
        meet();
        if (role == A)
            CHECK_OK(yoke_name_remove("value"));
    }
}

static void a_name_belongs_to_who_added_it(void)
{
    uint32_t value = 1;
    if (role == A)
        CHECK_OK(yoke_name_add("mine", &value, sizeof value));
    meet();
    CHECK_FAILS(yoke_name_add("mine", &value, sizeof value), EXISTS);
    if (role != A)
        CHECK_FAILS(yoke_name_remove("mine"), NOT_OWNER);
    meet();
    if (role == A)
        CHECK_OK(yoke_name_remove("mine"));
    meet();
    CHECK_FAILS(yoke_name_remove("mine"), NOT_FOUND);
    CHECK_FAILS(yoke_name_find("mine", &value, sizeof value, YOKE_NO_WAIT), NOT_FOUND);
}

static void names_have_limits(void)
{
    static char name[YOKE_NAME_MAX + 2];
    static char value[YOKE_VALUE_MAX + 1];
    yoke_handle handle;
    memset(name, 'a' + role, YOKE_NAME_MAX + 1);
    CHECK_FAILS(yoke_name_add(name, value, 1), TOO_BIG);
    CHECK_FAILS(yoke_queue_create(name, &handle), TOO_BIG);
    CHECK_FAILS(yoke_pool_create(name, 64, 1, &handle), TOO_BIG);
    CHECK_FAILS(yoke_name_add("", value, 1), ARGUMENT);
    CHECK_FAILS(yoke_name_add(NULL, value, 1), ARGUMENT);
    CHECK_FAILS(yoke_name_add("no value", NULL, 1), ARGUMENT);

    name[YOKE_NAME_MAX] = '\0';
    CHECK_FAILS(yoke_name_add(name, value, sizeof value), TOO_BIG);
    CHECK_OK(yoke_name_add(name, value, 1));
    name[YOKE_NAME_MAX - 1] = '!';
    CHECK_FAILS(yoke_name_find(name, value, 1, YOKE_NO_WAIT), NOT_FOUND);
    name[YOKE_NAME_MAX - 1] = name[0];
    CHECK_OK(yoke_name_remove(name));
}

static void opens_wait_for_a_late_creator(void)
{
    yoke_queue queue = YOKE_NO_HANDLE;
    yoke_pool pool = YOKE_NO_HANDLE;
    uint32_t value = 0;
    /* One name for all three also shows that each kind has a name space of its own. */
    if (role == A) {
        linger();
        CHECK_OK(yoke_queue_create("late", &queue));
        linger();
        CHECK_OK(yoke_pool_create("late", 64, 1, &pool));
        linger();
        value = 42;
        CHECK_OK(yoke_name_add("late", &value, sizeof value));
    } else {
        CHECK_OK(yoke_queue_open("late", role == B ? patiently() : YOKE_FOREVER, &queue));
        CHECK_OK(yoke_pool_open("late", patiently(), &pool));
        CHECK_EQUAL(yoke_name_find("late", &value, sizeof value, patiently()), sizeof value);
    }
    CHECK_EQUAL(value, 42);
    CHECK_EQUAL(share(A, queue), queue);
    CHECK_EQUAL(share(A, pool), pool);
    CHECK_OK(yoke_pool_close(pool));
    if (role == A) {
        CHECK_OK(yoke_queue_delete(queue));
        CHECK_OK(yoke_name_remove("late"));
    }
}

static void opens_give_up_at_the_deadline(void)
{
    yoke_handle handle;
    yoke_time deadline = briefly();
    CHECK_FAILS(yoke_queue_open("absent", deadline, &handle), NOT_FOUND);
    CHECK(yoke_now() >= deadline);
    deadline = briefly();
    CHECK_FAILS(yoke_pool_open("absent", deadline, &handle), NOT_FOUND);
    CHECK(yoke_now() >= deadline);
    deadline = briefly();
    CHECK_FAILS(yoke_name_find("absent", &handle, sizeof handle, deadline), NOT_FOUND);
    CHECK(yoke_now() >= deadline);
}

static void one_of_several_creators_wins(void)
{
    yoke_queue queue;
    int result = yoke_queue_create("contested", &queue);
    uint32_t winners = 0;
    for (int player = A; player < ROLES; player++)
        winners += share(player, result == YOKE_OK);
    CHECK_EQUAL(winners, 1);
    if (result == YOKE_OK)
        CHECK_OK(yoke_queue_delete(queue));
    else
        CHECK_FAILS(result, EXISTS);
}

CASES(CASE(cores_have_ids_and_names), CASE(attaching_is_counted),
      CASE(detaching_releases_everything_and_can_be_undone), CASE(each_error_has_its_own_text),
      CASE(sleep_lasts_until_its_deadline), CASE(regions_are_as_the_file_says),
      CASE(pointers_are_region_and_offset), CASE(data_passes_by_pointer_in_a_cached_region),
      CASE(cache_upkeep_stays_within_a_region), CASE(a_hidden_region_is_unreachable),
      CASE(names_carry_values_of_any_size), CASE(a_name_belongs_to_who_added_it), CASE(names_have_limits),
      CASE(opens_wait_for_a_late_creator), CASE(opens_give_up_at_the_deadline),
      CASE(one_of_several_creators_wins))
