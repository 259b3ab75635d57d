/* Several processes on one core, and their coming and going. */
#include <unistd.h>

#include "harness/harness.h"

/* Children inherit these. */
static yoke_queue queue;
static yoke_pool pool;

enum {
    BLOCKS = 6000,
    CHILDREN = 3,
    EACH = 2000
};

static void close_when_full(yoke_pool closing)
{
    if (role == B) {
        AWAIT(free_blocks(closing) == BLOCKS);
        take_every_block(closing, BLOCKS);
        CHECK_OK(yoke_pool_close(closing));
    }
}

/* B has a queue, and a pool that others can open by name. */
static void begin(void)
{
    if (role == B)
        CHECK_OK(yoke_pool_create("blocks", 4, BLOCKS, &pool));
    after_case(close_when_full, pool);
    queue = shared_queue(B);
}

static void open_pool(void)
{
    CHECK_OK(yoke_pool_open("blocks", YOKE_NO_WAIT, &pool));
}

static void send_numbers(uint32_t sender)
{
    open_pool();
    for (uint32_t number = 0; number < EACH; number++)
        put_number(queue, pool, sender * EACH + number);
    CHECK_OK(yoke_detach());
}

static void processes_of_one_core_keep_their_own_order(void)
{
    begin();
    if (role == A) {
        int children[CHILDREN];
        for (uint32_t index = 0; index < CHILDREN; index++)
            children[index] = start_member(send_numbers, index);
        for (int index = 0; index < CHILDREN; index++)
            finish_child(children[index]);
    }
    uint32_t next[CHILDREN] = {0};
    for (int taken = 0; role == B && taken < CHILDREN * EACH; taken++) {
        uint32_t number = get_number(queue);
        CHECK_EQUAL(number % EACH, next[number / EACH]++);
    }
}

static void messages_outlive_a_succession_of_senders(void)
{
    begin();
    for (uint32_t index = 0; role == A && index < CHILDREN; index++)
        finish_child(start_member(send_numbers, index));
    meet();
    if (role == B) {
        uint32_t next[CHILDREN] = {0};
        CHECK_EQUAL(yoke_queue_count(queue), CHILDREN * EACH);
        for (int taken = 0; taken < CHILDREN * EACH; taken++) {
            uint32_t number = get_number(queue);
            CHECK_EQUAL(number % EACH, next[number / EACH]++);
        }
    }
}

static void check_detached(void *message)
{
    yoke_handle handle;
    yoke_listener listener;
    CHECK_FAILS(yoke_core_self(), NOT_ATTACHED);
    CHECK_FAILS(yoke_core_count(), NOT_ATTACHED);
    CHECK_FAILS(yoke_region_count(), NOT_ATTACHED);
    CHECK_FAILS(yoke_descriptor(), NOT_ATTACHED);
    CHECK_FAILS(yoke_detach(), NOT_ATTACHED);
    CHECK_FAILS(yoke_queue_create(NULL, &handle), NOT_ATTACHED);
    CHECK_FAILS(yoke_pool_open("blocks", YOKE_FOREVER, &handle), NOT_ATTACHED);
    CHECK_FAILS(yoke_name_add("name", "", 1), NOT_ATTACHED);
    CHECK(yoke_core_name(0) == NULL);
    CHECK(yoke_core_id("HOST") < 0);
    CHECK(yoke_pointer_address(0) == NULL);
    CHECK(yoke_event_post(0, 0, 0) < 0);
    CHECK(yoke_event_unlisten(&listener) < 0);
    CHECK(yoke_message_free(message) < 0);
    CHECK(yoke_queue_put(queue, message) < 0);
    CHECK(yoke_queue_core(queue) < 0);
    CHECK(yoke_queue_get(queue, YOKE_FOREVER, &message) < 0);
    CHECK(yoke_wait_any(&queue, 1, YOKE_FOREVER) < 0);
    CHECK(yoke_pool_alloc(pool, 4, YOKE_FOREVER, &message) < 0);
    yoke_sleep_until(briefly());
}

static void a_forked_child_is_not_attached(void)
{
    begin();
    if (role == B) {
        put_number(queue, pool, 1);
        void *message = new_number(pool, 2);
        int child = fork_child();
        if (child == 0) {
            check_detached(message);
            _exit(0);
        }
        finish_child(child);
        CHECK_OK(yoke_queue_put(queue, message));
        CHECK_EQUAL(get_number(queue), 1);
        CHECK_EQUAL(get_number(queue), 2);
    }
}

static void touch_what_the_parent_has(uint32_t pointer)
{
    CHECK_FAILS(yoke_message_free(yoke_pointer_address(pointer)), NOT_OWNER);
    CHECK_FAILS(yoke_queue_count(queue), BAD_HANDLE);
    CHECK_FAILS(yoke_queue_delete(queue), BAD_HANDLE);
    CHECK_FAILS(yoke_pool_close(pool), BAD_HANDLE);
}

static void a_child_that_attaches_inherits_nothing(void)
{
    begin();
    if (role == B) {
        void *message = new_number(pool, 0);
        finish_child(start_member(touch_what_the_parent_has, yoke_pointer_from(message)));
        CHECK_OK(yoke_message_free(message));
    }
}

static void forward_payload(int sender, unsigned id, uint32_t payload, void *context)
{
    (void)sender, (void)id, (void)context;
    put_number(queue, pool, payload);
}

/* Takes one of everything. The listener sends B the pointer of a raw block. */
static void acquire_everything(void)
{
    static yoke_listener listener;
    yoke_queue own;
    open_pool();
    CHECK_OK(yoke_name_add("leaver", "", 1));
    CHECK_OK(yoke_queue_create("leaver", &own));
    put_number(own, pool, 0);
    put_number(own, pool, 0);
    get_message(own);
    new_number(pool, 0);

    void *raw = new_number(pool, 0);
    CHECK_OK(yoke_message_share(raw));
    int self = yoke_core_self();
    CHECK_OK(yoke_event_listen(&listener, self, 0, forward_payload, NULL));
    CHECK_OK(yoke_event_send(self, 0, yoke_pointer_from(raw), patiently()));
}

static void free_raw_block(void)
{
    void *raw = yoke_pointer_address(get_number(queue));
    announce(1);
    yoke_queue gone;
    char value;
    AWAIT(yoke_queue_open("leaver", YOKE_NO_WAIT, &gone) == YOKE_ERROR_NOT_FOUND);
    AWAIT(yoke_name_find("leaver", &value, 1, YOKE_NO_WAIT) == YOKE_ERROR_NOT_FOUND);
    AWAIT(free_blocks(pool) == BLOCKS - 1);
    CHECK_FAILS(yoke_event_post(core_of(A), 0, 0), NO_LISTENER);
    CHECK_OK(yoke_message_free(raw));
}

static void acquire_and_leave(uint32_t detach)
{
    acquire_everything();
    AWAIT(announced(B) == 1);
    if (detach)
        CHECK_OK(yoke_detach());
}

static void leave(bool detach)
{
    begin();
    if (role == A)
        finish_child(start_member(acquire_and_leave, detach));
    if (role == B)
        free_raw_block();
}

static void detaching_releases_all_but_raw_blocks(void)
{
    leave(true);
}

static void exiting_releases_all_but_raw_blocks(void)
{
    leave(false);
}

static void come_and_go(uint32_t rounds)
{
    static yoke_listener listener;
    for (uint32_t round = 0; round < rounds; round++) {
        CHECK_FAILS(yoke_queue_count(queue), BAD_HANDLE);
        open_pool();
        CHECK_OK(yoke_queue_create("returner", &queue));
        CHECK_OK(yoke_event_listen(&listener, yoke_core_self(), 0, forward_payload, NULL));
        CHECK_OK(yoke_event_send(yoke_core_self(), 0, round, patiently()));
        void *held = get_message(queue);
        CHECK_EQUAL(number_in(held), round);
        put_number(queue, pool, round);
        CHECK_OK(yoke_detach());
        check_detached(held);
        CHECK_OK(yoke_attach());
    }
}

static void a_process_attaches_again_and_again(void)
{
    begin();
    if (role == A)
        finish_child(start_member(come_and_go, 12)); /* more often than there are members */
}

static void create_and_leave(uint32_t unused)
{
    (void)unused;
    CHECK_OK(yoke_pool_create("orphan", 64, 4, &pool));
    AWAIT(announced(B));
    CHECK_OK(yoke_detach());
}

static void a_pool_whose_creator_left_is_adopted(void)
{
    void *held = NULL;
    if (role == A)
        finish_child(start_member(create_and_leave, 0));
    if (role == B) {
        CHECK_OK(yoke_pool_open("orphan", patiently(), &pool));
        held = new_number(pool, 6);
        announce(1);
    }
    yoke_pool original = share(B, pool);
    if (role == A) {
        CHECK_FAILS(yoke_pool_create("orphan", 64, 5, &pool), EXISTS);
        CHECK_FAILS(yoke_pool_create("orphan", 1024, 4, &pool), EXISTS);
        CHECK_OK(yoke_pool_create("orphan", 64, 4, &pool));
        CHECK_EQUAL(pool, original);
        take_every_block(pool, 3);
    }
    meet();
    if (role == C)
        CHECK_FAILS(yoke_pool_create("orphan", 64, 4, &pool), EXISTS);
    meet();
    if (role == B) {
        CHECK_EQUAL(number_in(held), 6);
        CHECK_OK(yoke_message_free(held));
    }
    if (role != C)
        CHECK_OK(yoke_pool_close(pool));
}

CASES(CASE(processes_of_one_core_keep_their_own_order), CASE(messages_outlive_a_succession_of_senders),
      CASE(a_forked_child_is_not_attached), CASE(a_child_that_attaches_inherits_nothing),
      CASE(detaching_releases_all_but_raw_blocks), CASE(exiting_releases_all_but_raw_blocks),
      CASE(a_process_attaches_again_and_again), CASE(a_pool_whose_creator_left_is_adopted))
