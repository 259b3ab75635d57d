/* As upkeep.c, for the cache calls that matter only at an attach, after a death, or while a gate is stuck.
 * Some cases reach into the wire format. */
#ifdef __SANITIZE_THREAD__
#define YOKE_CHECKED /* for YOKE_UNCACHED() */
#endif

#include <stdio.h>
#include <stdlib.h>

#include "base/gate.h"
#include "frame_fixtures.h"
#include "ipc/lane.h"
#include "memory/heap_wire.h"

enum {
    BYTES = 512
};

static void every_core_has_its_name(void)
{
    CHECK_EQUAL(yoke_core_id("HOST"), 0);
    CHECK_EQUAL(yoke_core_id("ONE"), 1);
    CHECK_EQUAL(yoke_core_id("TWO"), 2);
}

static void make_a_request(void)
{
    yoke_queue queue;
    CHECK_OK(yoke_queue_create(NULL, &queue));
    CHECK_OK(yoke_queue_delete(queue));
}

static void a_request_follows_those_of_an_earlier_attach(void)
{
    make_a_request();
    leave_system();
    join_system();
    make_a_request();
}

static bool status_shows_sleeper(void)
{
    CHECK_OK(setenv("YOKE", YOKE_PROGRAM, 1));
    return system("\"$YOKE\" status --json | jq -e 'any(.waits[]; .name == \"asleep\")' >/dev/null") == 0;
}

static void a_sleeper_shows_what_it_waits_for(void)
{
    yoke_pool pool = shared_pool(A, 4, 1);
    yoke_queue queue = YOKE_NO_HANDLE;
    if (role == B)
        CHECK_OK(yoke_queue_create("asleep", &queue));
    queue = share(B, queue);
    if (role == A) {
        AWAIT(status_shows_sleeper());
        put_number(queue, pool, 1);
    }
    if (role == B) {
        CHECK_EQUAL(get_number(queue), 1);
        CHECK_OK(yoke_queue_delete(queue));
    }
}

static struct yoke_wire_heap *state_of(yoke_heap heap)
{
    uint32_t size;
    struct yoke_wire_heap *state = yoke_object_state(heap, YOKE_KIND_HEAP, &size);
    CHECK(state);
    return YOKE_UNCACHED(state);
}

/* Formatting invalidates the line that has the mark, which must not bring the old one back. */
static void a_new_heap_inherits_nothing_from_an_old_one(void)
{
    for (int round = 0; role == A && round < 3; round++) {
        yoke_heap heap;
        CHECK_OK(yoke_heap_create(NULL, BYTES, &heap));
        struct yoke_wire_heap *state = state_of(heap);
        CHECK_EQUAL(state->unsound, 0);
        CHECK_OK(yoke_heap_close(heap));
        make_a_request();
        state->unsound = 1; /* as any other object might have left it */
    }
}

static void fill_and_free_a_message(yoke_heap heap, uint32_t seed, void (*before_freeing)(void))
{
    void *message;
    CHECK_OK(yoke_heap_alloc_message(heap, BYTES, &message));
    fill_pattern(message, BYTES, seed);
    before_freeing();
    CHECK_OK(yoke_message_free(message));
}

static void meet_twice(void)
{
    meet();
    meet();
}

/* The free waits a second for the gate, so this runs just once, and only where there is a cache. */
static void a_message_left_to_the_supervisor_leaves_nothing_dirty(void)
{
    if (!IS_CHECKED || core_of(A) != 0)
        return;
    yoke_heap heap = YOKE_NO_HANDLE;
    if (role == A)
        CHECK_OK(yoke_heap_create(NULL, 2 * BYTES, &heap));
    heap = share(A, heap);
    if (role == A) {
        fill_and_free_a_message(heap, 1, meet_twice);
        meet();
    } else {
        struct yoke_guard guard = yoke_guard_from(&state_of(heap)->guard);
        CHECK_OK(yoke_heap_open_handle(heap));
        meet();
        if (role == B)
            CHECK_OK(yoke_guard_enter(&guard));
        meet_twice();
        if (role == B) {
            yoke_guard_leave(&guard);
            yoke_heap_stats stats;
            AWAIT(yoke_heap_describe(heap, &stats) == YOKE_OK && stats.in_use == 0);
            fill_and_free_a_message(heap, 2, linger);
        }
    }
    meet();
    CHECK_OK(yoke_heap_close(heap));
}

static void put_a_duplicate_and_die(uint32_t queue)
{
    yoke_frame_pool pool;
    yoke_frame *duplicate;
    CHECK_OK(yoke_frame_pool_open("frames", YOKE_NO_WAIT, &pool));
    yoke_frame_end writer = open_writer(queue);
    CHECK_OK(yoke_frame_duplicate(new_frame(pool, 7), &duplicate));
    CHECK_OK(yoke_frame_put(writer, 0, duplicate));
}

/* It gets the dead member's number, and so keeps that frame's header, which it may take with no search. */
static void find_no_frame(uint32_t pool)
{
    yoke_frame *frame;
    CHECK_OK(yoke_frame_pool_open_handle(pool));
    CHECK_FAILS(yoke_frame_alloc(pool, YOKE_NO_WAIT, &frame), TIMEOUT);
}

static void a_duplicate_keeps_the_buffer_of_a_dead_members_frame(void)
{
    yoke_frame_pool pool = shared_frame_pool("frames", two_planes(1, 1));
    yoke_frame_queue queue = shared_frame_queue((yoke_frame_queue_config){0});
    if (role != A)
        return;
    yoke_frame_end reader = open_reader(queue);
    finish_child(start_member(put_a_duplicate_and_die, queue));
    yoke_frame *duplicate = get_frame(reader, 0), *other;
    CHECK_FAILS(yoke_frame_get(reader, 0, patiently(), &other), PEER_GONE);
    make_a_request(); /* the supervisor answers once it has finished with the dead */
    finish_child(start_member(find_no_frame, pool));
    CHECK_EQUAL(consume(duplicate), 7);
    close_end(reader);
}

static char *static_messages;

struct cut_put {
    uint32_t member, count;
};

/* Takes back the second put's count, and so ends as one that died just before that store. */
static void die_within_a_static_put(uint32_t queue)
{
    for (size_t index = 0; index < 2; index++)
        CHECK_OK(yoke_queue_put_static(queue, static_messages + index * BYTES, BYTES, YOKE_PRIORITY_HIGH));
    struct yoke_wire_outlet *outlet = YOKE_UNCACHED(yoke_outlet(yoke_local.member, queue));
    *(struct cut_put *)scratch() = (struct cut_put){yoke_local.member, outlet->count};
    outlet->count -= YOKE_SEQUENCE_STEP;
}

/* Otherwise the next member of that number would use the same place in the chain again. */
static void the_supervisor_counts_a_static_put_that_was_cut_short(void)
{
    if (role != A)
        return;
    yoke_queue queue;
    CHECK_OK(yoke_queue_create(NULL, &queue));
    CHECK_OK(yoke_heap_alloc(yoke_heap_of_region(0), (size_t)2 * BYTES, 0, (void **)&static_messages));
    finish_child(start_member(die_within_a_static_put, queue));
    const struct cut_put *put = scratch();
    AWAIT(YOKE_UNCACHED(yoke_outlet(put->member, queue))->count == put->count);
    CHECK(get_message(queue) == static_messages);
    CHECK(get_message(queue) == static_messages + BYTES);
    CHECK_OK(yoke_heap_free(yoke_heap_of_region(0), static_messages));
    CHECK_OK(yoke_queue_delete(queue));
}

CASES(CASE(every_core_has_its_name), CASE(the_supervisor_counts_a_static_put_that_was_cut_short),
      CASE(a_request_follows_those_of_an_earlier_attach), CASE(a_sleeper_shows_what_it_waits_for),
      CASE(a_new_heap_inherits_nothing_from_an_old_one),
      CASE(a_message_left_to_the_supervisor_leaves_nothing_dirty),
      CASE(a_duplicate_keeps_the_buffer_of_a_dead_members_frame))
