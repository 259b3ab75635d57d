/* What members that wait are spared. Without it, costs grow with the square of their number.
 * Only the library's own build can read the area through the modelled cache, so cases that do skip the
 * checker. */
#include <signal.h>
#include <sys/wait.h>

#include "harness/harness.h"
#include "ipc/lane.h"

enum {
    IN_LINE = 3,
    CROWD = 4,
    ROUNDS = 2000
};

static yoke_gate gate;
static yoke_heap heap;
static yoke_pool pool;
static yoke_queue queue;

static void kill_children(const int *children, int count)
{
    for (int child = 0; child < count; child++) {
        kill(children[child], SIGKILL);
        CHECK_EQUAL(waitpid(children[child], NULL, 0), children[child]);
    }
}

static void enter_for_good(uint32_t unused)
{
    (void)unused;
    announce(yoke_local.member);
    CHECK_OK(yoke_gate_enter(gate, YOKE_FOREVER));
    yoke_sleep_until(YOKE_FOREVER);
}

/* Any member's departure rings everybody, so one try may fail. */
static bool sleeps_through_a_visit(uint32_t member)
{
    const volatile struct yoke_wire_bell *bell = &YOKE_UNCACHED(yoke_member(member))->bell;
    AWAIT(bell->sleepers);
    uint32_t rings = bell->rings;
    CHECK_FAILS(yoke_gate_enter(gate, briefly()), TIMEOUT);
    return bell->rings == rings;
}

static void a_gate_wakes_only_the_first_in_line(void)
{
    int children[IN_LINE];
    yoke_gate_info info;
    if (role != A || IS_CHECKED)
        return;
    CHECK_OK(yoke_gate_create_with(NULL, &(yoke_gate_config){.method = YOKE_GATE_SOFTWARE}, &gate));
    for (uint32_t child = 0; child < IN_LINE; child++) {
        children[child] = start_member(enter_for_good, 0);
        AWAIT(yoke_gate_describe(gate, &info) == YOKE_OK && info.holder >= 0 && info.waiting == child);
    }
    AWAIT(sleeps_through_a_visit(announced(A)));
    kill_children(children, IN_LINE);
    CHECK_OK(yoke_gate_close(gate));
}

static void use_heap(uint32_t seed)
{
    for (uint32_t round = 0; round < ROUNDS; round++) {
        void *block;
        CHECK_OK(yoke_heap_alloc(heap, 64, 0, &block));
        fill_pattern(block, 64, seed);
        CHECK(has_pattern(block, 64, seed));
        CHECK_OK(yoke_heap_free(heap, block));
    }
}

static void a_crowd_gets_through_a_private_gate(void)
{
    int children[CROWD];
    if (role != A)
        return;
    CHECK_OK(yoke_heap_create(NULL, CROWD * 128, &heap));
    for (uint32_t child = 0; child < CROWD; child++)
        children[child] = start_member(use_heap, child);
    for (int child = 0; child < CROWD; child++)
        finish_child(children[child]);
    CHECK_OK(yoke_heap_check(heap));
    CHECK_OK(yoke_heap_close(heap));
}

static void put_once(uint32_t number)
{
    CHECK_OK(yoke_pool_open_handle(pool));
    put_number(queue, pool, number);
    announce(number);
    yoke_sleep_until(YOKE_FOREVER);
}

/* Otherwise each visit would search the list for each sender. */
static void a_reader_lists_lanes_in_the_order_of_its_visits(void)
{
    int children[CROWD];
    pool = shared_pool(A, 64, 2 * CROWD);
    queue = shared_queue(A);
    if (role != A || IS_CHECKED)
        return;
    for (uint32_t child = 0; child < CROWD; child++) {
        children[child] = start_member(put_once, child + 1);
        AWAIT(announced(A) == child + 1);
        CHECK_EQUAL(get_number(queue), child + 1);
    }
    const struct yoke_wire_queue *wire = yoke_queue_at(yoke_handle_index(queue));
    for (uint32_t entry = 1; entry < CROWD; entry++)
        CHECK(yoke_peek(&wire->inlets[entry - 1].lane) > yoke_peek(&wire->inlets[entry].lane));
    kill_children(children, CROWD);
}

static uint32_t announcements_of(const char *name)
{
    uint32_t before = yoke_load(&yoke_local.header->names_added);
    CHECK_OK(yoke_name_add(name, &before, sizeof before));
    CHECK_OK(yoke_name_remove(name));
    return yoke_load(&yoke_local.header->names_added) - before;
}

static void only_a_name_that_was_missed_is_announced(void)
{
    if (role != A || IS_CHECKED)
        return;
    CHECK_FAILS(yoke_name_find("missed", NULL, 0, YOKE_NO_WAIT), NOT_FOUND);
    CHECK_EQUAL(announcements_of("another"), 0);
    CHECK_EQUAL(announcements_of("missed"), 1);
    CHECK_EQUAL(announcements_of("missed"), 0);
}

CASES(CASE(a_gate_wakes_only_the_first_in_line), CASE(a_crowd_gets_through_a_private_gate),
      CASE(a_reader_lists_lanes_in_the_order_of_its_visits), CASE(only_a_name_that_was_missed_is_announced))
