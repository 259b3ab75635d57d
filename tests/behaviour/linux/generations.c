/* Handles whose generation number has wrapped round. generations.yaml leaves few indexes, so that they do. */
#include "base/gate.h"
#include "harness/harness.h"

enum {
    GENERATIONS = 4096,
    OBJECTS = 2 /* a heap and its gate */
};

static void a_queue_inherits_nothing_from_its_namesake(void)
{
    if (core_of(A) != 0)
        return;
    yoke_pool pool = shared_pool(A, 4, 4);
    for (uint32_t round = 0; round < 2; round++) {
        yoke_queue queue = YOKE_NO_HANDLE;
        if (role == B)
            CHECK_OK(yoke_queue_create(NULL, &queue));
        queue = share(B, queue);
        if (role == A) {
            void *message = new_number(pool, round);
            CHECK_OK(yoke_message_set_priority(message, YOKE_PRIORITY_HIGH));
            CHECK_OK(yoke_queue_put(queue, message));
        }
        meet();
        if (role != B)
            continue;
        CHECK_EQUAL(yoke_queue_count(queue), 1);
        CHECK_EQUAL(get_number(queue), round);
        CHECK_OK(yoke_queue_delete(queue));
        for (int generation = 1; round == 0 && generation < GENERATIONS; generation++) {
            CHECK_OK(yoke_queue_create(NULL, &queue));
            CHECK_OK(yoke_queue_delete(queue));
        }
    }
}

/* B only ever frees, so nothing but the pool itself can tell it that its view is out of date. */
static void a_pool_inherits_nothing_from_its_namesake(void)
{
    if (core_of(A) != 0)
        return;
    yoke_queue queue = shared_queue(B);
    yoke_pool first = YOKE_NO_HANDLE;
    for (uint32_t round = 0; round < 2; round++) {
        uint32_t blocks = round ? 100 : 3;
        yoke_pool pool = YOKE_NO_HANDLE;
        if (role == A) {
            CHECK_OK(yoke_pool_create(NULL, 4, blocks, &pool));
            CHECK(!round || pool == first);
            first = pool;
            put_number(queue, pool, round);
        }
        if (role == B)
            CHECK_EQUAL(get_number(queue), round);
        meet();
        if (role != A)
            continue;
        take_every_block(pool, blocks);
        CHECK_OK(yoke_pool_close(pool));
        for (int made = 1; round == 0 && made < OBJECTS * GENERATIONS; made++) {
            CHECK_OK(yoke_pool_create(NULL, 4, 1, &pool));
            CHECK_OK(yoke_pool_close(pool));
        }
    }
}

/* Only A uses the object, and only B makes those in between, so A's view is never replaced. The second object
 * has the first one's handle, and another shape. */
static void use_namesakes(yoke_handle (*create)(bool second), int (*close)(yoke_handle),
                          void (*use)(yoke_handle, bool second))
{
    if (core_of(A) != 0)
        return;
    yoke_handle first = share(B, role == B ? create(false) : YOKE_NO_HANDLE);
    if (role == A)
        use(first, false);
    meet();
    for (yoke_handle next = first; role == B;) {
        CHECK_OK(close(next));
        if ((next = create(true)) == first)
            break;
    }
    meet();
    if (role == A)
        use(first, true);
    meet();
    if (role == B)
        CHECK_OK(close(first));
}

static yoke_handle create_gate(bool second)
{
    yoke_gate gate;
    yoke_gate_config config = {.method = second ? YOKE_GATE_SOFTWARE : YOKE_GATE_AUTOMATIC};
    CHECK_OK(yoke_gate_create_with(NULL, &config, &gate));
    return gate;
}

/* Whoever enters a software gate by the other method takes no ticket, and so keeps nobody out. */
static void use_gate(yoke_handle gate, bool second)
{
    CHECK_EQUAL(yoke_gate_enter(gate, patiently()), 0);
    struct yoke_bakery bakery = yoke_gate_bakery(yoke_gate_state(gate));
    CHECK(!second || *yoke_bakery_ticket(&bakery, yoke_local.member) != YOKE_BAKERY_OUTSIDE);
    CHECK_OK(yoke_gate_leave(gate));
}

static void a_gate_inherits_nothing_from_its_namesake(void)
{
    use_namesakes(create_gate, yoke_gate_close, use_gate);
}

static yoke_handle create_frame_pool(bool second)
{
    yoke_frame_pool pool;
    CHECK_OK(yoke_frame_pool_create(NULL, &(yoke_frame_pool_config){.count = second ? 5 : 2}, &pool));
    return pool;
}

static void use_frame_pool(yoke_handle pool, bool second)
{
    yoke_frame_pool_stats stats;
    CHECK_OK(yoke_frame_pool_describe(pool, &stats));
    CHECK_EQUAL(stats.free, second ? 5 : 2);
}

static void a_frame_pool_inherits_nothing_from_its_namesake(void)
{
    use_namesakes(create_frame_pool, yoke_frame_pool_close, use_frame_pool);
}

static yoke_handle create_heap(bool second)
{
    yoke_heap heap;
    CHECK_OK(yoke_heap_create(NULL, second ? 8192 : 1024, &heap));
    return heap;
}

static void use_heap(yoke_handle heap, bool second)
{
    yoke_heap_stats stats;
    CHECK_OK(yoke_heap_describe(heap, &stats));
    CHECK_EQUAL(stats.capacity, second ? 8192 : 1024);
}

static void a_heap_inherits_nothing_from_its_namesake(void)
{
    use_namesakes(create_heap, yoke_heap_close, use_heap);
}

/* It runs first, while the private tables are all zero. Later rounds take the fast path. */
static void no_handle_is_never_a_pool(void)
{
    void *message;
    for (int round = 0; round < 3; round++)
        CHECK_FAILS(yoke_pool_alloc(YOKE_NO_HANDLE, 0, YOKE_NO_WAIT, &message), BAD_HANDLE);
}

CASES(CASE(no_handle_is_never_a_pool), CASE(a_queue_inherits_nothing_from_its_namesake),
      CASE(a_pool_inherits_nothing_from_its_namesake), CASE(a_gate_inherits_nothing_from_its_namesake),
      CASE(a_frame_pool_inherits_nothing_from_its_namesake), CASE(a_heap_inherits_nothing_from_its_namesake))
