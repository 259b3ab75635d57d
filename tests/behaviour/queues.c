/* Queues: delivery, order and depth. */
#include "harness/harness.h"

/* More than three times the longest lane. */
enum {
    DEEP = 13000
};

static void put_with_priority(yoke_queue queue, yoke_pool pool, uint32_t number, yoke_priority priority)
{
    void *message = new_number(pool, number);
    CHECK_OK(yoke_message_set_priority(message, priority));
    CHECK_OK(yoke_queue_put(queue, message));
}

static void check_empty(yoke_queue queue)
{
    void *message = &message;
    CHECK_EQUAL(yoke_queue_count(queue), 0);
    CHECK_FAILS(yoke_queue_get(queue, YOKE_NO_WAIT, &message), TIMEOUT);
    CHECK(message == NULL);
}

static void messages_of_any_size_arrive_in_place(void)
{
    static const uint32_t sizes[] = {0, 1, 63, 64, 65, 4096, 300000};
    yoke_pool pool = shared_pool(C, 300000, 1);
    yoke_queue queue = shared_queue(B);
    CHECK_EQUAL(yoke_queue_core(queue), core_of(B));
    for (size_t index = 0; index < COUNT_OF(sizes); index++) {
        uint32_t size = sizes[index];
        void *message = NULL;
        if (role == A) {
            CHECK_OK(yoke_pool_alloc(pool, size, patiently(), &message));
            fill_pattern(message, size, size);
            CHECK_OK(yoke_queue_put(queue, message));
        }
        yoke_pointer sent = share(A, yoke_pointer_from(message));
        if (role == B) {
            message = get_message(queue);
            CHECK_EQUAL(yoke_pointer_from(message), sent);
            CHECK_EQUAL(yoke_message_size(message), size);
            CHECK(has_pattern(message, size, size));
            CHECK_OK(yoke_message_free(message));
        }
    }
}

static void a_get_gives_up_at_the_deadline(void)
{
    yoke_queue queue = shared_queue(A);
    void *message;
    if (role == A) {
        check_empty(queue);
        yoke_time deadline = briefly();
        CHECK_FAILS(yoke_queue_get(queue, deadline, &message), TIMEOUT);
        CHECK(yoke_now() >= deadline);
        CHECK_FAILS(yoke_queue_get_many(queue, briefly(), &message, 1), TIMEOUT);
    }
}

static void each_sender_keeps_its_order(void)
{
    enum {
        EACH = 5000
    };
    yoke_pool pool = shared_pool(A, 4, 600);
    yoke_queue queue = shared_queue(C);
    if (role != C) {
        for (uint32_t number = 0; number < EACH; number++)
            put_number(queue, pool, number * 2 + (uint32_t)role);
        return;
    }
    uint32_t next[2] = {0};
    for (int taken = 0; taken < 2 * EACH; taken++) {
        uint32_t number = get_number(queue);
        CHECK_EQUAL(number / 2, next[number % 2]++);
    }
    check_empty(queue);
}

static void priorities_overtake_across_senders(void)
{
    static const struct {
        int sender;
        yoke_priority priority;
        uint32_t place;
    } puts[] = {{A, YOKE_PRIORITY_NORMAL, 5}, {B, YOKE_PRIORITY_HIGH, 3},   {C, YOKE_PRIORITY_URGENT, 2},
                {A, YOKE_PRIORITY_NORMAL, 6}, {C, YOKE_PRIORITY_URGENT, 1}, {B, YOKE_PRIORITY_HIGH, 4},
                {C, YOKE_PRIORITY_URGENT, 0}};
    yoke_pool pool = shared_pool(A, 4, COUNT_OF(puts));
    yoke_queue queue = shared_queue(B);
    for (size_t index = 0; index < COUNT_OF(puts); index++)
        if (role == puts[index].sender)
            put_with_priority(queue, pool, puts[index].place, puts[index].priority);
    meet();
    for (uint32_t place = 0; role == B && place < COUNT_OF(puts); place++) {
        CHECK_EQUAL(yoke_queue_count(queue), COUNT_OF(puts) - place);
        CHECK_EQUAL(get_number(queue), place);
    }
}

static void a_priority_overtakes_a_reader_in_full_flow(void)
{
    enum {
        BACKLOG = 100
    };
    yoke_pool pool = shared_pool(A, 4, BACKLOG + 1);
    yoke_queue queue = shared_queue(B);
    for (uint32_t number = 0; role == A && number < BACKLOG; number++)
        put_number(queue, pool, number);
    for (uint32_t round = 0; round < 4; round++) {
        if (role == (round < 2 ? A : C))
            put_with_priority(queue, pool, 1000, round % 2 ? YOKE_PRIORITY_HIGH : YOKE_PRIORITY_URGENT);
        meet();
        if (role == B) {
            CHECK_EQUAL(get_number(queue), 1000);
            CHECK_EQUAL(get_number(queue), round);
        }
        meet();
    }
}

static void a_reply_needs_no_open(void)
{
    enum {
        REQUESTS = 100
    };
    yoke_pool pool = shared_pool(A, 4, 2);
    yoke_queue server = shared_queue(C);
    if (role == C) {
        for (int served = 0; served < 2 * REQUESTS; served++) {
            uint32_t *request = get_message(server);
            *request = ~*request;
            CHECK_OK(yoke_queue_put(yoke_message_reply(request), request));
        }
        return;
    }
    yoke_queue replies;
    CHECK_OK(yoke_queue_create(NULL, &replies));
    for (uint32_t number = (uint32_t)role; number < 2 * REQUESTS; number += 2) {
        void *request = new_number(pool, number);
        CHECK_OK(yoke_message_set_reply(request, replies));
        CHECK_OK(yoke_queue_put(server, request));
        CHECK_EQUAL(get_number(replies), ~number);
    }
    CHECK_OK(yoke_queue_delete(replies));
}

static void unblocking_spares_queued_messages(void)
{
    yoke_pool pool = shared_pool(A, 4, 1);
    yoke_queue queue = shared_queue(B);
    void *message;
    if (role == B)
        CHECK_OK(yoke_queue_unblock(queue));
    meet();
    if (role == A)
        put_number(queue, pool, 1);
    meet();
    if (role == B) {
        CHECK_EQUAL(get_number(queue), 1);
        CHECK_FAILS(yoke_queue_get(queue, YOKE_FOREVER, &message), UNBLOCKED);
        CHECK_FAILS(yoke_queue_get(queue, YOKE_NO_WAIT, &message), UNBLOCKED);
        CHECK_FAILS(yoke_queue_get_many(queue, YOKE_FOREVER, &message, 1), UNBLOCKED);
    }
}

static void unblock_payload(int sender, unsigned id, uint32_t payload, void *context)
{
    (void)sender, (void)id, (void)context;
    CHECK_OK(yoke_queue_unblock(payload));
}

static void unblocking_ends_a_wait(void)
{
    yoke_queue queue = shared_queue(B);
    if (role == A) {
        linger();
        CHECK_OK(yoke_event_send(core_of(B), 0, queue, patiently()));
    }
    if (role == B) {
        yoke_listener listener;
        void *message;
        CHECK_OK(yoke_event_listen(&listener, core_of(A), 0, unblock_payload, NULL));
        CHECK_FAILS(yoke_queue_get(queue, YOKE_FOREVER, &message), UNBLOCKED);
        CHECK_OK(yoke_event_unlisten(&listener));
    }
}

static void batches_keep_order_and_capacity(void)
{
    enum {
        BATCH = 50,
        TOTAL = 120 * BATCH,
        CAPACITY = 37
    };
    yoke_pool pool = shared_pool(A, 4, TOTAL);
    yoke_queue queue = shared_queue(B);
    void *batch[BATCH];
    for (uint32_t number = 0; role == A && number < TOTAL;) {
        for (size_t index = 0; index < BATCH; index++)
            batch[index] = new_number(pool, number++);
        CHECK_EQUAL(yoke_queue_put_many(queue, batch, BATCH), BATCH);
    }
    meet();
    for (uint32_t number = 0; role == B && number < TOTAL;) {
        int count = yoke_queue_get_many(queue, YOKE_FOREVER, batch, CAPACITY);
        CHECK_EQUAL(count, TOTAL - number < CAPACITY ? TOTAL - number : CAPACITY);
        for (int index = 0; index < count; index++) {
            CHECK_EQUAL(number_in(batch[index]), number++);
            CHECK_OK(yoke_message_free(batch[index]));
        }
    }
}

static void a_batch_stops_at_its_first_failure(void)
{
    yoke_pool pool = shared_pool(A, 4, 3);
    yoke_queue queue = shared_queue(B);
    if (role == A) {
        void *batch[] = {new_number(pool, 0), new_number(pool, 1), NULL, new_number(pool, 2)};
        batch[2] = batch[0];
        CHECK_EQUAL(yoke_queue_put_many(queue, batch, 0), 0);
        CHECK_EQUAL(yoke_queue_put_many(queue, batch, 4), 2);
        CHECK_FAILS(yoke_queue_put_many(queue, batch + 2, 2), NOT_OWNER);
        CHECK_OK(yoke_message_free(batch[3]));
    }
    if (role == B) {
        CHECK_EQUAL(get_number(queue), 0);
        CHECK_EQUAL(get_number(queue), 1);
    }
    meet();
    if (role == B)
        check_empty(queue);
}

struct note {
    uint32_t reserved[2];
    uint32_t number;
    uint32_t padding;
};

static void static_messages_travel_among_others(void)
{
    enum {
        NOTES = 3000
    };
    yoke_pool pool = shared_pool(A, 4, NOTES);
    yoke_queue queue = shared_queue(B);
    struct note *notes = scratch();
    if (role == A) {
        for (uint32_t number = 0; number < NOTES; number++) {
            notes[number].number = number;
            CHECK_OK(yoke_queue_put_static(queue, &notes[number], sizeof *notes, YOKE_PRIORITY_NORMAL));
            put_number(queue, pool, number);
        }
        CHECK_OK(yoke_queue_put_static(queue, &notes[NOTES], sizeof *notes, YOKE_PRIORITY_URGENT));
    }
    meet();
    if (role == B) {
        CHECK_EQUAL(yoke_queue_count(queue), 2 * NOTES + 1);
        CHECK(get_message(queue) == &notes[NOTES]);
        for (uint32_t number = 0; number < NOTES; number++) {
            struct note *note = get_message(queue);
            CHECK(note == &notes[number]);
            CHECK_EQUAL(note->number, number);
            CHECK_FAILS(yoke_message_free(note), FOREIGN);
            CHECK_EQUAL(get_number(queue), number);
        }
        /* The reader may pass it on, and deleting the queue must not try to free it. */
        CHECK_OK(yoke_queue_put_static(queue, notes, sizeof *notes, YOKE_PRIORITY_HIGH));
    }
}

static void static_messages_are_checked(void)
{
    yoke_queue queue = shared_queue(A);
    char *bytes = scratch();
    _Alignas(8) struct note local;
    CHECK_FAILS(yoke_queue_put_static(queue, &local, sizeof local, YOKE_PRIORITY_NORMAL), FOREIGN);
    CHECK_FAILS(yoke_queue_put_static(queue, bytes, SCRATCH_BYTES + 1, YOKE_PRIORITY_NORMAL), FOREIGN);
    CHECK_FAILS(yoke_queue_put_static(queue, bytes + 4, 16, YOKE_PRIORITY_NORMAL), ARGUMENT);
    CHECK_FAILS(yoke_queue_put_static(queue, bytes, 7, YOKE_PRIORITY_NORMAL), ARGUMENT);
    CHECK_FAILS(yoke_queue_put_static(queue, bytes, 16, (yoke_priority)3), ARGUMENT);
    meet();
    if (role == A)
        check_empty(queue);
}

static void depth_has_no_limit_at_any_priority(void)
{
    yoke_pool pool = shared_pool(C, 4, DEEP);
    yoke_queue queue = shared_queue(B);
    for (int priority = YOKE_PRIORITY_NORMAL; priority <= YOKE_PRIORITY_URGENT; priority++) {
        for (uint32_t number = 0; role == A && number < DEEP; number++)
            put_with_priority(queue, pool, number, (yoke_priority)priority);
        meet();
        if (role == B) {
            CHECK_EQUAL(yoke_queue_count(queue), DEEP);
            for (uint32_t number = 0; number < DEEP; number++)
                CHECK_EQUAL(get_number(queue), priority == YOKE_PRIORITY_URGENT ? DEEP - 1 - number : number);
            check_empty(queue);
        }
        meet();
    }
}

static void order_survives_entering_and_leaving_the_spill(void)
{
    /* The queue's depth after each turn, around the lengths of both kinds of lane. */
    static const uint32_t depths[] = {255,  254,  257,  1,  600,  300,  900,  0, 4095, 4094,
                                      4097, 4000, 9000, 10, 5000, 4500, 4600, 0, 3,    0};
    yoke_pool pool = shared_pool(A, 4, DEEP);
    yoke_queue queue = shared_queue(B);
    uint32_t put = 0;
    uint32_t got = 0;
    for (size_t turn = 0; turn < COUNT_OF(depths); turn++) {
        for (; put - got < depths[turn]; put++)
            if (role == A)
                put_number(queue, pool, put);
        for (; put - got > depths[turn]; got++)
            if (role == B)
                CHECK_EQUAL(get_number(queue), got);
        meet();
        if (role == B)
            CHECK_EQUAL(yoke_queue_count(queue), depths[turn]);
        meet();
    }
}

static void order_survives_a_reader_that_races_the_spill(void)
{
    enum {
        TOTAL = 40000
    };
    yoke_pool pool = shared_pool(A, 4, DEEP);
    yoke_queue queue = shared_queue(B);
    for (uint32_t number = 0; number < TOTAL; number++) {
        if (role == A)
            put_number(queue, pool, number);
        if (role == B && number % 10000 == 0)
            linger();
        if (role == B)
            CHECK_EQUAL(get_number(queue), number);
    }
}

static void a_sender_reaches_more_queues_than_it_has_lanes(void)
{
    enum {
        QUEUES = 24,
        ROUNDS = 300
    };
    yoke_pool pool = shared_pool(A, 4, QUEUES * ROUNDS);
    yoke_queue queues[QUEUES];
    for (int index = 0; index < QUEUES; index++)
        queues[index] = shared_queue(index % 2 ? B : C);
    for (uint32_t number = 0; number < 2 * QUEUES * ROUNDS; number++) {
        /* The first half piles up; the second flows. */
        if (number == (role == A ? QUEUES * ROUNDS : 0))
            meet();
        if (role == A)
            put_number(queues[number % QUEUES], pool, number);
        else if (role == (number % 2 ? B : C))
            CHECK_EQUAL(get_number(queues[number % QUEUES]), number);
    }
}

static void a_stranger_to_the_pool_forwards_and_frees(void)
{
    enum {
        BLOCKS = 300,
        TOTAL = 2000
    };
    yoke_queue middle = shared_queue(B);
    yoke_queue last = shared_queue(C);
    yoke_pool pool = YOKE_NO_HANDLE;
    if (role == A)
        CHECK_OK(yoke_pool_create(NULL, 4, BLOCKS, &pool));
    for (uint32_t number = 0; number < TOTAL; number++) {
        if (role == A)
            put_number(middle, pool, number);
        if (role == B)
            CHECK_OK(yoke_queue_put(last, get_message(middle)));
        if (role == C)
            CHECK_EQUAL(get_number(last), number);
    }
    meet();
    if (role == A) {
        take_every_block(pool, BLOCKS);
        CHECK_OK(yoke_pool_close(pool));
    }
}

CASES(CASE(messages_of_any_size_arrive_in_place), CASE(a_get_gives_up_at_the_deadline),
      CASE(each_sender_keeps_its_order), CASE(priorities_overtake_across_senders),
      CASE(a_priority_overtakes_a_reader_in_full_flow), CASE(a_reply_needs_no_open),
      CASE(unblocking_spares_queued_messages), CASE(unblocking_ends_a_wait),
      CASE(batches_keep_order_and_capacity), CASE(a_batch_stops_at_its_first_failure),
      CASE(static_messages_travel_among_others), CASE(static_messages_are_checked),
      CASE(depth_has_no_limit_at_any_priority), CASE(order_survives_entering_and_leaving_the_spill),
      CASE(order_survives_a_reader_that_races_the_spill),
      CASE(a_sender_reaches_more_queues_than_it_has_lanes), CASE(a_stranger_to_the_pool_forwards_and_frees))
