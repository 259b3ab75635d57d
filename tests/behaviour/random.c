/* Seeded random operations: in turns against a model, and all at once against the promises that remain. */
#include <string.h>

#include "harness/harness.h"

enum {
    BLOCKS = 600,
    QUEUES = 12,
    PRIORITIES = 3,
    BLOCK_SIZE = 24
};
enum place {
    FREE,
    HELD,
    QUEUED
};

/* The model is in shared memory, and only the core whose turn it is uses it. A message holds its entry's
 * index, and then a pattern. Queue q belongs to role q % ROLES. */
struct entry {
    yoke_pointer pointer;
    uint32_t stamp; /* when it was last filled or put */
    uint8_t place;
    uint8_t member; /* the holder, or the sender */
    uint8_t queue;
    uint8_t priority;
};

static struct model {
    uint32_t random;
    uint32_t clock;
    yoke_queue queues[QUEUES];
    struct entry entries[BLOCKS];
} * model;

static yoke_pool pool;

static uint32_t pick(uint32_t bound)
{
    return random_below(&model->random, bound);
}

static uint32_t pick_own_queue(void)
{
    return pick(QUEUES / ROLES) * ROLES + (uint32_t)role;
}

/* Any entry that is free, or that this role holds; NULL if there is none. */
static struct entry *pick_entry(enum place place)
{
    uint32_t start = pick(BLOCKS);
    for (uint32_t step = 0; step < BLOCKS; step++) {
        struct entry *entry = &model->entries[(start + step) % BLOCKS];
        if (entry->place == place && (place == FREE || entry->member == role))
            return entry;
    }
    return NULL;
}

static bool is_in(const struct entry *entry, uint32_t queue)
{
    return entry->place == QUEUED && entry->queue == queue;
}

static void allocate(void)
{
    struct entry *entry = pick_entry(FREE);
    void *message;
    CHECK_EQUAL(yoke_pool_alloc(pool, BLOCK_SIZE, YOKE_NO_WAIT, &message), entry ? 0 : YOKE_ERROR_TIMEOUT);
    if (!entry)
        return;
    *entry = (struct entry){.pointer = yoke_pointer_from(message), .place = HELD, .member = (uint8_t)role};
    *(uint32_t *)message = (uint32_t)(entry - model->entries);
}

static void release(void)
{
    struct entry *entry = pick_entry(HELD);
    if (!entry)
        return;
    void *message = yoke_pointer_address(entry->pointer);
    CHECK_EQUAL(number_in(message), entry - model->entries);
    CHECK_OK(yoke_message_free(message));
    CHECK_FAILS(yoke_message_free(message), NOT_OWNER);
    entry->place = FREE;
}

static void put(void)
{
    void *batch[4];
    size_t count = 0;
    uint32_t queue = pick(2) ? pick(QUEUES) : 0; /* one queue is to get deep */
    for (uint32_t wanted = 1 + pick(COUNT_OF(batch)); count < wanted; count++) {
        struct entry *entry = pick_entry(HELD);
        if (!entry)
            break;
        entry->place = QUEUED;
        entry->queue = (uint8_t)queue;
        entry->priority = (uint8_t)(pick(3) ? YOKE_PRIORITY_NORMAL : pick(PRIORITIES));
        entry->stamp = model->clock++;
        uint32_t *message = batch[count] = yoke_pointer_address(entry->pointer);
        fill_pattern(message + 1, BLOCK_SIZE - sizeof *message, entry->stamp);
        CHECK_OK(yoke_message_set_priority(message, (yoke_priority)entry->priority));
    }
    if (count == 1)
        CHECK_OK(yoke_queue_put(model->queues[queue], batch[0]));
    else
        CHECK_EQUAL(yoke_queue_put_many(model->queues[queue], batch, count), count);
}

static bool must_precede(const struct entry *first, const struct entry *second)
{
    if (first->priority != second->priority)
        return first->priority > second->priority;
    if (first->member != second->member)
        return false;
    return first->priority == YOKE_PRIORITY_URGENT ? first->stamp > second->stamp
                                                   : first->stamp < second->stamp;
}

static void receive(uint32_t queue, const uint32_t *message)
{
    CHECK(*message < BLOCKS);
    struct entry *entry = &model->entries[*message];
    CHECK(is_in(entry, queue));
    CHECK_EQUAL(yoke_pointer_from(message), entry->pointer);
    CHECK(has_pattern(message + 1, BLOCK_SIZE - sizeof *message, entry->stamp));
    for (const struct entry *other = model->entries; other < model->entries + BLOCKS; other++)
        CHECK(!is_in(other, queue) || !must_precede(other, entry));
    entry->place = HELD;
    entry->member = (uint8_t)role;
}

static void get(void)
{
    void *batch[4];
    uint32_t queue = pick_own_queue();
    int capacity = 1 + (int)pick(COUNT_OF(batch));
    int queued = 0;
    for (size_t index = 0; index < BLOCKS; index++)
        queued += is_in(&model->entries[index], queue);
    if (pick(4) == 0)
        CHECK_EQUAL(yoke_queue_count(model->queues[queue]), queued);

    int count = queued < capacity ? queued : capacity;
    if (capacity == 1)
        CHECK_EQUAL(yoke_queue_get(model->queues[queue], YOKE_NO_WAIT, batch),
                    count ? 0 : YOKE_ERROR_TIMEOUT);
    else
        CHECK_EQUAL(yoke_queue_get_many(model->queues[queue], YOKE_NO_WAIT, batch, (size_t)capacity),
                    count ? count : YOKE_ERROR_TIMEOUT);
    for (int index = 0; index < count; index++)
        receive(queue, batch[index]);
}

static void replace_queue(void)
{
    uint32_t queue = pick_own_queue();
    CHECK_OK(yoke_queue_delete(model->queues[queue]));
    CHECK_OK(yoke_queue_create(NULL, &model->queues[queue]));
    for (size_t index = 0; index < BLOCKS; index++)
        if (is_in(&model->entries[index], queue))
            model->entries[index].place = FREE;
}

static void take_turn(void)
{
    /* A favourite operation for each turn drives the pool and the queues to their extremes. */
    static void (*const operations[])(void) = {allocate, allocate, put, get, release};
    uint32_t favourite = pick(COUNT_OF(operations));
    for (uint32_t left = pick(200); left > 0; left--)
        operations[pick(2) ? favourite : pick(COUNT_OF(operations))]();
    if (pick(8) == 0)
        replace_queue();

    uint32_t free = 0;
    for (size_t index = 0; index < BLOCKS; index++)
        free += model->entries[index].place == FREE;
    CHECK_EQUAL(free_blocks(pool), free);
}

static void operations_in_turn_match_the_model(void)
{
    pool = shared_pool(A, BLOCK_SIZE, BLOCKS);
    model = scratch();
    if (role == A) {
        memset(model, 0, sizeof *model);
        model->random = (uint32_t)core_of(A);
    }
    meet();
    for (int queue = role; queue < QUEUES; queue += ROLES)
        CHECK_OK(yoke_queue_create(NULL, &model->queues[queue]));
    for (int turn = 0; turn < 90; turn++) {
        meet();
        if (turn % ROLES == role)
            take_turn();
    }
    meet();
    for (int queue = role; queue < QUEUES; queue += ROLES)
        CHECK_OK(yoke_queue_delete(model->queues[queue]));
    for (const struct entry *entry = model->entries; entry < model->entries + BLOCKS; entry++)
        if (entry->place == HELD && entry->member == role)
            CHECK_OK(yoke_message_free(yoke_pointer_address(entry->pointer)));
}

/* Messages in the storm say who sent them, and how many of that priority went before. */
struct letter {
    uint32_t sender;
    uint32_t number;
};

struct tally {
    uint32_t sent[ROLES][PRIORITIES];
    uint32_t received[ROLES][PRIORITIES];
};

static struct letter *receive_letter(yoke_queue queue, struct tally *tally)
{
    void *message;
    int result = yoke_queue_get(queue, YOKE_NO_WAIT, &message);
    if (result == YOKE_ERROR_TIMEOUT)
        return NULL;
    CHECK_OK(result);
    struct letter *letter = message;
    int priority = CHECK_OK(yoke_message_priority(letter));
    CHECK(letter->sender < ROLES);
    uint32_t expected = tally->received[letter->sender][priority]++;
    if (priority != YOKE_PRIORITY_URGENT)
        CHECK_EQUAL(letter->number, expected);
    return letter;
}

static void operations_at_once_keep_order_and_lose_nothing(void)
{
    pool = shared_pool(A, sizeof(struct letter), BLOCKS);
    yoke_queue queues[ROLES];
    for (int player = A; player < ROLES; player++)
        queues[player] = shared_queue(player);
    struct tally tally = {0};
    uint32_t random = (uint32_t)(core_of(A) * ROLES + role);

    /* Nobody stops before all have done their share, so that they overlap however they are scheduled. */
    for (uint32_t step = 0; !announced(A) || !announced(B) || !announced(C); step++) {
        if (step == 20000)
            announce(1);
        void *message = NULL;
        if (random_below(&random, 2))
            message = receive_letter(queues[role], &tally);
        else if (yoke_pool_alloc(pool, sizeof(struct letter), YOKE_NO_WAIT, &message) != YOKE_OK)
            CHECK(message == NULL);
        if (!message)
            continue;
        uint32_t receiver = random_below(&random, 2 * ROLES);
        if (receiver >= ROLES) {
            CHECK_OK(yoke_message_free(message));
            continue;
        }
        uint32_t priority = random_below(&random, 4) ? 0 : random_below(&random, PRIORITIES);
        *(struct letter *)message = (struct letter){(uint32_t)role, tally.sent[receiver][priority]++};
        CHECK_OK(yoke_message_set_priority(message, (yoke_priority)priority));
        CHECK_OK(yoke_queue_put(queues[receiver], message));
    }
    meet();
    for (struct letter *letter; (letter = receive_letter(queues[role], &tally));)
        CHECK_OK(yoke_message_free(letter));

    struct tally *tallies = scratch();
    tallies[role] = tally;
    meet();
    for (int sender = A; sender < ROLES; sender++)
        for (int priority = 0; priority < PRIORITIES; priority++)
            CHECK_EQUAL(tally.received[sender][priority], tallies[sender].sent[role][priority]);
    if (role == B)
        take_every_block(pool, BLOCKS);
}

CASES(CASE(operations_in_turn_match_the_model), CASE(operations_at_once_keep_order_and_lose_nothing))
