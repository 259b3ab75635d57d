/* What members that wait are spared. Without it, costs grow with the square of their number.
 * Only the library's own build can read the area through the modelled cache, so cases that do skip the
 * checker. */
#include <signal.h>
#include <sys/wait.h>

#include "base/shared.h"
#include "harness/harness.h"

enum {
    IN_LINE = 3,
    CROWD = 4,
    ROUNDS = 2000
};

static yoke_gate gate;
static yoke_heap heap;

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
    for (int child = 0; child < IN_LINE; child++) {
        kill(children[child], SIGKILL);
        CHECK_EQUAL(waitpid(children[child], NULL, 0), children[child]);
    }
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
      CASE(only_a_name_that_was_missed_is_announced))
