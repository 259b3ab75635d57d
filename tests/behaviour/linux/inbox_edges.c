/* Inboxes whose positions wrap, and whose shared words are damaged. */
#include "harness/harness.h"
#include "ipc/inbox_wire.h"

#define DEPTH 4u

/* Under the checker, a test's own stores to the area would stay in its cache. */
#define TAKES_PART (role == A && !IS_CHECKED)

static yoke_inbox inbox;
static struct yoke_wire_inbox *wire;
static struct yoke_wire_inbox_shape shape;

static void close_twice(yoke_handle handle)
{
    CHECK_OK(yoke_inbox_close(handle));
    CHECK_OK(yoke_inbox_close(handle));
}

/* This member is both its ends. */
static void make_inbox(void)
{
    uint32_t size = 0;
    CHECK_OK(yoke_inbox_create(NULL, &(yoke_inbox_config){4, DEPTH, 1}, &inbox));
    CHECK_OK(yoke_inbox_open_handle(inbox));
    wire = yoke_object_state(inbox, YOKE_KIND_INBOX, &size);
    yoke_fetch(&shape, &wire->shape, sizeof shape);
}

static yoke_word *stamp_at(uint32_t position)
{
    return yoke_inbox_stamp_of(yoke_inbox_cell(yoke_inbox_ring(wire, &shape, 0), &shape, position), &shape);
}

static int send_number(uint32_t number)
{
    return yoke_inbox_send(inbox, &number, sizeof number, YOKE_NO_WAIT);
}

static int receive_number(void)
{
    int number = 0;
    int size = yoke_inbox_receive(inbox, &number, sizeof number, YOKE_NO_WAIT);
    return size < 0 ? size : number;
}

static void pass_position(uint32_t start)
{
    make_inbox();
    for (uint32_t position = start - DEPTH; position != start; position++)
        yoke_poke(stamp_at(position), yoke_inbox_stamp(position));
    yoke_poke(&yoke_inbox_ring(wire, &shape, 0)->head, start);
    for (int lap = 0; lap < 4; lap++) {
        for (uint32_t number = 0; number < DEPTH; number++) {
            CHECK_OK(send_number(number));
            CHECK_OK(yoke_inbox_open_handle(inbox));
            CHECK_OK(yoke_inbox_close(inbox)); /* so that the tail is looked up anew */
        }
        CHECK_FAILS(send_number(0), TIMEOUT);
        for (int number = 0; number < (int)DEPTH; number++)
            CHECK_EQUAL(receive_number(), number);
        CHECK_FAILS(receive_number(), TIMEOUT);
    }
    close_twice(inbox);
}

static void positions_wrap(void)
{
    for (uint32_t before = 1; TAKES_PART && before <= DEPTH + 1; before++) {
        pass_position((1u << (32 - YOKE_INBOX_SIZE_BITS)) - before);
        pass_position(0 - before);
    }
}

static void a_damaged_stamp_costs_one_message(void)
{
    static const uint32_t flips[] = {YOKE_INBOX_SIZE_MASK, 1u << 20, 1u << 31, UINT32_MAX};
    if (!TAKES_PART)
        return;
    make_inbox();
    after_case(close_twice, inbox);
    for (uint32_t round = 0; round < COUNT_OF(flips); round++) {
        for (uint32_t number = 0; number < 3; number++)
            CHECK_OK(send_number(number));
        yoke_poke(stamp_at(3 * round + 1), yoke_peek(stamp_at(3 * round + 1)) ^ flips[round]);
        CHECK_EQUAL(receive_number(), 0);
        CHECK_FAILS(receive_number(), CORRUPT);
        CHECK_EQUAL(receive_number(), 2);
        CHECK_FAILS(receive_number(), TIMEOUT);
    }
}

static void damage_that_keeps_the_checksum_is_found(void)
{
    if (!TAKES_PART)
        return;
    make_inbox();
    after_case(close_twice, inbox);
    yoke_poke(&wire->shape.depth, shape.ring_bytes);
    yoke_poke(&wire->shape.ring_bytes, shape.depth);
    CHECK_FAILS(send_number(0), CORRUPT);
    CHECK_FAILS(receive_number(), CORRUPT);
}

CASES(CASE(positions_wrap), CASE(a_damaged_stamp_costs_one_message),
      CASE(damage_that_keeps_the_checksum_is_found))
