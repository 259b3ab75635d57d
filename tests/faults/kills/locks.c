/* Deaths at gates, and in lists. */
#include "base/shared.h"
#include "scenario.h"

#define ELEMENTS 32u

struct room {
    uint32_t inside;     /* the member that is, or died, inside; else 0 */
    uint32_t generation; /* its own */
};
#define ROOM ((struct room *)ledger)

static yoke_gate gate;
static yoke_list list;

static void build_gate(yoke_gate_method method)
{
    MUST(yoke_gate_create_with("gate", &(yoke_gate_config){.method = method}, &gate));
    audit_closes(gate);
}

static void build_atomic(void)
{
    build_gate(YOKE_GATE_ATOMIC);
}

static void build_software(void)
{
    build_gate(YOKE_GATE_SOFTWARE);
}

static void pass_through(void)
{
    int result = MUST(yoke_gate_enter(gate, PATIENTLY));
    if (ROOM->inside)
        REQUIRE(result == YOKE_GATE_ABANDONED && yoke_member(ROOM->inside)->generation != ROOM->generation);
    *ROOM = (struct room){yoke_local.member, yoke_local.self->generation};
    may_die_here();
    REQUIRE(ROOM->inside == yoke_local.member);
    ROOM->inside = 0;
    MUST(yoke_gate_leave(gate));
}

static void pass_twice(void)
{
    pass_through();
    pass_through();
}

static void check_gate(void)
{
    yoke_gate_info info;
    MUST(yoke_gate_describe(gate, &info));
    REQUIRE(info.holder == -1 && info.waiting == 0);
    REQUIRE(yoke_gate_enter(gate, YOKE_NO_WAIT) == YOKE_OK);
    MUST(yoke_gate_leave(gate));
}

/* Element 0 is HOST's. It stays, since each part adds to an end before it takes from there. */
struct roll {
    enum {
        OUT,
        MOVING,
        IN
    } elements[ELEMENTS];
    uint32_t used;
    uint32_t takes_in_doubt;
};
#define ROLL ((struct roll *)ledger)

static yoke_list_element *element(uint32_t index)
{
    return (yoke_list_element *)board() + index;
}

static int insert_in_middle(yoke_list into, yoke_list_element *added)
{
    return yoke_list_insert(into, added, element(0));
}

static uint32_t add(int (*put)(yoke_list, yoke_list_element *))
{
    uint32_t index = ROLL->used++;
    REQUIRE(index < ELEMENTS);
    *element(index) = (yoke_list_element){0};
    ROLL->elements[index] = MOVING;
    MUST(put(list, element(index)));
    if (ROLL->elements[index] == MOVING)
        ROLL->elements[index] = IN;
    return index;
}

static void strike_off(const yoke_list_element *gone)
{
    size_t index = (size_t)(gone - element(0));
    REQUIRE(index < ELEMENTS && ROLL->elements[index] != OUT);
    ROLL->elements[index] = OUT;
}

static void take(int (*take_end)(yoke_list, yoke_list_element **))
{
    yoke_list_element *taken;
    ROLL->takes_in_doubt++;
    MUST(take_end(list, &taken));
    ROLL->takes_in_doubt--;
    strike_off(taken);
}

static void build_list_with(yoke_gate guard)
{
    MUST(yoke_list_create("list", guard, &list));
    audit_closes(list);
    add(yoke_list_put_tail);
}

static void build_list(void)
{
    build_list_with(YOKE_NO_HANDLE);
}

static void build_gated_list(void)
{
    build_software();
    build_list_with(gate);
}

static void use_list(void)
{
    add(yoke_list_put_head);
    add(yoke_list_put_tail);
    uint32_t middle = add(insert_in_middle);
    ROLL->elements[middle] = MOVING;
    MUST(yoke_list_remove(list, element(middle)));
    strike_off(element(middle));
    take(yoke_list_take_head);
    take(yoke_list_take_tail);
}

static void add_one(void)
{
    add(yoke_list_put_head);
}

static void check_list(void)
{
    MUST(yoke_list_check(list));
    for (int left = MUST(yoke_list_count(list)); left; left--)
        take(yoke_list_take_head);
    uint32_t lost = 0;
    for (uint32_t index = 0; index < ELEMENTS; index++)
        lost += ROLL->elements[index] == IN;
    REQUIRE(lost <= ROLL->takes_in_doubt && ROLL->elements[0] == OUT && yoke_list_count(list) == 0);
}

static const struct part visitor = {.name = "visitor", .act = pass_twice},
                         list_user = {.name = "user", .act = use_list},
                         adder = {.name = "adder", .act = add_one};

const struct scenario lock_scenarios[] = {
    {"atomic-gate", build_atomic, {&visitor, &visitor}, check_gate, OVERTAKES},
    {"software-gate", build_software, {&visitor, &visitor}, check_gate, ALONE},
    {"list", build_list, {&list_user, &list_user}, check_list, ALONE},
    {"gated-list", build_gated_list, {&list_user, &list_user}, check_list, ALONE},
    {"list-repair", build_list, {&adder, &adder}, check_list, DIES_REPAIRING},
    {0},
};
