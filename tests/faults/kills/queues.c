/* Deaths in puts, gets and events. */
#include "base/shared.h"
#include "ipc/event.h"
#include "scenario.h"

#define BATCH 3
#define EVENT 5

struct letter {
    uint64_t envelope; /* of a static message */
    struct ticket ticket;
};

struct notes {
    yoke_queue queue;
    uint32_t statics;
};
#define NOTES ((struct notes *)tally_spare())

static yoke_pool pool;
static yoke_heap heap;
static json_int_t undelivered_before;

static void build_with(uint32_t blocks)
{
    MUST(yoke_pool_create("pool", sizeof(struct letter), blocks, &pool));
    MUST(yoke_heap_create("heap", 4096, &heap));
    audit_closes(pool);
    audit_closes(heap);
    undelivered_before = status_number("undelivered");
}

static void build(void)
{
    build_with(128);
}

static void open_pool(void)
{
    MUST(yoke_pool_open_handle(pool));
}

static struct letter *write_letter(yoke_priority priority)
{
    void *message;
    MUST(yoke_pool_alloc(pool, sizeof(struct letter), PATIENTLY, &message));
    MUST(yoke_message_set_priority(message, priority));
    ((struct letter *)message)->ticket = tally_offer(priority);
    return message;
}

/* The reader may be dead, or not there yet. */
static bool was_put(int result, struct ticket ticket)
{
    if (result != YOKE_ERROR_BAD_HANDLE) {
        MUST(result);
        tally_accept(ticket);
    }
    return result >= 0;
}

static void post(struct letter *letter)
{
    struct ticket ticket = letter->ticket;
    if (!was_put(yoke_queue_put(NOTES->queue, letter), ticket))
        MUST(yoke_message_free(letter));
}

static void send_one(void)
{
    post(write_letter(YOKE_PRIORITY_NORMAL));
}

static void send_static(void)
{
    struct letter *letter = (struct letter *)board() + NOTES->statics++;
    struct ticket ticket = letter->ticket = tally_offer(YOKE_PRIORITY_HIGH);
    was_put(yoke_queue_put_static(NOTES->queue, letter, sizeof *letter, YOKE_PRIORITY_HIGH), ticket);
}

static void send_batch(void)
{
    void *letters[BATCH];
    struct ticket tickets[BATCH];
    for (int index = 0; index < BATCH; index++) {
        letters[index] = write_letter(YOKE_PRIORITY_NORMAL);
        tickets[index] = ((struct letter *)letters[index])->ticket;
    }
    int result = yoke_queue_put_many(NOTES->queue, letters, BATCH);
    for (int index = 0; index < BATCH; index++) {
        if (!was_put(result < 0 || index < result ? result : YOKE_ERROR_BAD_HANDLE, tickets[index]))
            MUST(yoke_message_free(letters[index]));
    }
}

static void send_every_way(void)
{
    send_one(); /* claims a lane */
    send_one();
    send_batch();
    post(write_letter(YOKE_PRIORITY_HIGH));
    post(write_letter(YOKE_PRIORITY_URGENT));
    send_one(); /* follows those on the chain */

    void *message;
    MUST(yoke_heap_alloc_message(heap, sizeof(struct letter), &message));
    ((struct letter *)message)->ticket = tally_offer(YOKE_PRIORITY_NORMAL);
    post(message);
}

static void nearly_fill_lane(void)
{
    open_pool();
    for (uint32_t slot = 2; slot < yoke_local.layout.lane_slots; slot++)
        send_one();
}

static void send_past_the_lane(void)
{
    send_one();
    send_batch();
}

static void create_queue(void)
{
    tally_open_reader();
    MUST(yoke_queue_create("inbox", &NOTES->queue));
}

static void create_full_queue(void)
{
    open_pool();
    create_queue();
    send_every_way();
}

static bool receive(uint32_t most, yoke_time deadline)
{
    void *letters[BATCH];
    tally_taking(most);
    int result = most == 1 ? yoke_queue_get(NOTES->queue, deadline, letters)
                           : yoke_queue_get_many(NOTES->queue, deadline, letters, most);
    tally_taking(0);
    if (result == YOKE_ERROR_TIMEOUT && deadline == YOKE_NO_WAIT)
        return false;
    int count = MUST(result) + (most == 1);
    for (int index = 0; index < count; index++)
        tally_receive(((struct letter *)letters[index])->ticket);
    for (int index = 0; index < count; index++) {
        if (yoke_region_of(letters[index]) == 0)
            MUST(yoke_message_free(letters[index]));
    }
    return true;
}

static void receive_one(void)
{
    receive(1, YOKE_NO_WAIT);
}

static void receive_every_way(void)
{
    receive_one();
    MUST(yoke_queue_count(NOTES->queue));
    receive(BATCH, YOKE_NO_WAIT);
    receive(BATCH, YOKE_NO_WAIT);
    receive(BATCH, YOKE_NO_WAIT);
    send_batch(); /* to the lane, from where gets take the fast path */
    for (int count = 0; count < BATCH; count++)
        receive_one();
}

/* The sender's next boot is what wakes it if the first dies early. That the first has died is no failure. */
static void receive_asleep(void)
{
    yoke_time deadline = sleep_deadline();
    int result = yoke_wait_any(&NOTES->queue, 1, deadline);
    if (deadline != YOKE_NO_WAIT && result != YOKE_ERROR_PEER_GONE) {
        MUST(result);
        REQUIRE(yoke_now() < deadline);
    }
}

static void receive_the_rest(void)
{
    while (receive(BATCH, YOKE_NO_WAIT))
        continue;
}

static void delete_full_queue(void)
{
    MUST(yoke_queue_delete(NOTES->queue));
    create_queue();
}

static void check(void)
{
    audit_pool(pool);
    audit_heap(heap);
    uint32_t undelivered = (uint32_t)(status_number("undelivered") - undelivered_before);
    REQUIRE(undelivered <= tally_check(undelivered + NOTES->statics)); /* nothing counts static messages */
}

static void build_for_host(void)
{
    build_with(4 * yoke_local.layout.lane_slots + 64);
    create_queue();
    audit_closes(NOTES->queue);
}

static void receive_and_check(void)
{
    receive_the_rest();
    check();
}

/* Events. With this in place of the library's thread, callbacks run only when the part asks for them. */

void yoke_events_handler(yoke_time deadline)
{
    (void)deadline;
}

static int other_core(void)
{
    return MUST(yoke_core_id(seat == FIRST ? "TWO" : "ONE"));
}

static void hear(int sender, unsigned id, uint32_t payload, void *context)
{
    (void)context;
    REQUIRE(id == EVENT || id == EVENT + 1);
    /* The two events do not keep their order with each other, so they pass for two priorities. */
    uint32_t from = sender == yoke_core_self() ? seat : !seat;
    tally_receive((struct ticket){(uint16_t)from, (uint16_t)(id - EVENT), payload});
}

static void take_events(void)
{
    do
        tally_taking(1);
    while (yoke_events_run_next());
    tally_taking(0);
}

static void signal_core(int core)
{
    struct ticket ticket = tally_offer(YOKE_PRIORITY_NORMAL);
    int result = yoke_event_send(core, EVENT, ticket.number, YOKE_NO_WAIT);
    if (result != YOKE_ERROR_TIMEOUT && result != YOKE_ERROR_NO_LISTENER)
        was_put(result, ticket);
}

static void send_events(void)
{
    signal_core(other_core());
    for (int count = 0; count < 2; count++) {
        int result = yoke_event_post(other_core(), EVENT + 1, tally_offer(YOKE_PRIORITY_HIGH).number);
        REQUIRE(result == YOKE_OK || result == YOKE_ERROR_NO_LISTENER);
    }
}

static void listen_to_sender(void)
{
    static yoke_listener listeners[2];
    tally_open_reader();
    for (unsigned index = 0; index < 2; index++)
        MUST(yoke_event_listen(&listeners[index], other_core(), EVENT + index, hear, NULL));
}

static void listen_and_take(void)
{
    yoke_listener listener;
    MUST(yoke_event_listen(&listener, yoke_core_self(), EVENT, hear, NULL));
    signal_core(yoke_core_self());
    take_events();
    MUST(yoke_event_unlisten(&listener));
}

static void build_nothing(void)
{
}

static void check_events(void)
{
    tally_check(ANY_NUMBER);
}

static const struct part sender = {.name = "sender", .prepare = open_pool, .act = send_every_way},
                         reader = {.name = "reader",
                                   .prepare = create_full_queue,
                                   .act = receive_every_way,
                                   .finish = receive_the_rest},
                         deleter = {.name = "deleter",
                                    .prepare = create_full_queue,
                                    .act = delete_full_queue,
                                    .finish = receive_the_rest},
                         spiller = {.name = "sender", .prepare = nearly_fill_lane, .act = send_past_the_lane},
                         static_sender = {.name = "sender", .prepare = send_static, .act = send_static},
                         taker = {.name = "reader",
                                  .prepare = create_queue,
                                  .act = receive_one,
                                  .finish = receive_the_rest},
                         waker = {.name = "sender", .prepare = open_pool, .act = send_one},
                         sleeper = {.name = "reader",
                                    .prepare = create_queue,
                                    .act = receive_asleep,
                                    .finish = receive_the_rest,
                                    .sleeps = true},
                         signaller = {.name = "sender", .act = send_events},
                         listener = {.name = "listener",
                                     .prepare = listen_to_sender,
                                     .act = listen_and_take,
                                     .finish = take_events};

const struct scenario queue_scenarios[] = {
    {"queue", build, {&sender, &reader}, check, ALONE},
    {"deletion", build, {&waker, &deleter}, check, ALONE},
    {"spill", build_for_host, {&spiller, &spiller}, receive_and_check, ALONE},
    {"static", build, {&static_sender, &taker}, check, OVERTAKES},
    {"wake-up", build, {&waker, &sleeper}, check, ALONE},
    {"events", build_nothing, {&signaller, &listener}, check_events, ALONE},
    {0},
};
