/* Hand-overs that go wrong if the library leaves out one of its cache calls. They matter under the cache
 * checker, where tests/caches/mutate relies on them. */
#include "harness/harness.h"

enum {
    BYTES = 512
};

static void fill_the_only_block(yoke_pool pool, uint32_t seed)
{
    void *message;
    CHECK_OK(yoke_pool_alloc(pool, BYTES, patiently(), &message));
    fill_pattern(message, BYTES, seed);
    if (role == B)
        CHECK_OK(yoke_message_resize(message, 4));
    CHECK_OK(yoke_message_free(message));
}

static void a_freed_or_shortened_message_leaves_nothing_dirty(void)
{
    yoke_pool pool = shared_pool(A, BYTES, 1);
    for (int player = A; player < ROLES; player++) {
        if (role == player)
            fill_the_only_block(pool, (uint32_t)player);
        meet();
    }
}

static void a_shared_message_is_seen_as_such(void)
{
    yoke_pool pool = shared_pool(A, 4, 1);
    void *message = NULL;
    if (role == A)
        CHECK_OK(yoke_pool_alloc(pool, 4, patiently(), &message));
    message = yoke_pointer_address(share(A, yoke_pointer_from(message)));
    if (role == B)
        CHECK_FAILS(yoke_message_size(message), NOT_OWNER);
    meet();
    if (role == A)
        CHECK_OK(yoke_message_share(message));
    meet();
    if (role == B)
        CHECK_OK(yoke_message_free(message));
}

static void free_block(yoke_handle pointer)
{
    CHECK_OK(yoke_heap_free(yoke_heap_of_region(0), yoke_pointer_address(pointer)));
}

static char *shared_block(void)
{
    void *block = NULL;
    if (role == A) {
        CHECK_OK(yoke_heap_alloc(yoke_heap_of_region(0), BYTES, 0, &block));
        after_case(free_block, yoke_pointer_from(block));
    }
    return yoke_pointer_address(share(A, yoke_pointer_from(block)));
}

static void a_static_message_arrives_whole(void)
{
    yoke_queue queue = shared_queue(B);
    char *block = shared_block();
    if (role == A) {
        fill_pattern(block + 8, BYTES - 8, 5);
        CHECK_OK(yoke_queue_put_static(queue, block, BYTES, YOKE_PRIORITY_HIGH));
    }
    if (role == B) {
        CHECK(get_message(queue) == block);
        CHECK_OK(yoke_cache_invalidate(block, BYTES));
        CHECK(has_pattern(block + 8, BYTES - 8, 5));
    }
}

static void list_links_pass_between_cores(void)
{
    yoke_list list = YOKE_NO_HANDLE;
    char *block = shared_block();
    if (role == A)
        CHECK_OK(yoke_list_create(NULL, YOKE_NO_HANDLE, &list));
    list = share(A, list);
    if (role != A)
        CHECK_OK(yoke_list_open_handle(list));
    for (int player = A; player < ROLES; player++) {
        if (role == player)
            CHECK_OK(yoke_list_put_tail(list, (yoke_list_element *)(block + 128 * player)));
        meet();
        CHECK_OK(yoke_list_check(list));
        meet();
    }
    for (int player = A; role == A && player < ROLES; player++) {
        yoke_list_element *element;
        CHECK_OK(yoke_list_take_head(list, &element));
        CHECK((char *)element == block + 128 * player);
    }
    meet();
    CHECK_OK(yoke_list_close(list));
}

static void a_reset_heap_leaves_nothing_dirty(void)
{
    yoke_heap heap = YOKE_NO_HANDLE;
    if (role == A)
        CHECK_OK(yoke_heap_create(NULL, BYTES, &heap));
    heap = share(A, heap);
    if (role != A)
        CHECK_OK(yoke_heap_open_handle(heap));
    for (int player = A; player < ROLES; player++) {
        void *block;
        if (role == player) {
            CHECK_OK(yoke_heap_alloc(heap, BYTES, 0, &block));
            fill_pattern(block, BYTES, (uint32_t)player);
            CHECK_OK(yoke_heap_reset(heap));
        }
        meet();
    }
    CHECK_OK(yoke_heap_close(heap));
}

static void write_a_little(yoke_stream stream, uint32_t seed)
{
    yoke_stream_end end;
    yoke_stream_span span;
    CHECK_OK(yoke_stream_open_handle(stream, YOKE_STREAM_WRITER, &end));
    CHECK_OK(yoke_stream_acquire(end, 4, 4, patiently(), &span));
    fill_pattern(span.bytes, 4, seed);
    CHECK_OK(yoke_stream_put_attribute(end, &(yoke_stream_attribute){.value = seed}, NULL, patiently()));
    CHECK_OK(yoke_stream_release(end, 4));
    CHECK_OK(yoke_stream_close(end));
}

/* All of it lies in one line of the ring, and one of the attributes' area. */
static void writers_of_a_stream_take_turns(void)
{
    enum {
        TURNS = 4
    };
    static uint32_t seed;
    yoke_stream stream = YOKE_NO_HANDLE;
    yoke_stream_end reader = YOKE_NO_HANDLE;
    if (role == C) {
        CHECK_OK(
            yoke_stream_create(NULL, &(yoke_stream_config){.capacity = 32, .attribute_area = 128}, &stream));
        CHECK_OK(yoke_stream_open_handle(stream, YOKE_STREAM_READER, &reader));
    }
    stream = share(C, stream);
    seed += 100;
    for (uint32_t turn = 0; turn < TURNS; turn++) {
        if (role == (int)turn % 2)
            write_a_little(stream, seed + turn);
        meet();
    }
    for (uint32_t turn = 0; role == C && turn < TURNS; turn++) {
        yoke_stream_attribute attribute;
        yoke_stream_span span;
        CHECK_OK(yoke_stream_take_attribute(reader, YOKE_NO_WAIT, &attribute, NULL, 0));
        CHECK_EQUAL(attribute.value, seed + turn);
        CHECK_OK(yoke_stream_acquire(reader, 4, 4, YOKE_NO_WAIT, &span));
        CHECK(has_pattern(span.bytes, 4, seed + turn));
        CHECK_OK(yoke_stream_release(reader, 4));
    }
    if (role == C) {
        CHECK_OK(yoke_stream_close(reader));
        CHECK_OK(yoke_stream_close(stream));
    }
}

CASES(CASE(a_freed_or_shortened_message_leaves_nothing_dirty), CASE(a_shared_message_is_seen_as_such),
      CASE(a_static_message_arrives_whole), CASE(list_links_pass_between_cores),
      CASE(a_reset_heap_leaves_nothing_dirty), CASE(writers_of_a_stream_take_turns))
