/* DMA channels, with the target's own engine and with a scripted one. */
#include <string.h>

#include "harness/harness.h"

#define BYTES 40000u /* enough for the engine's thread on Linux */

static uint8_t source[BYTES], target[BYTES];
static yoke_dma_slot ring[3];
static yoke_dma *dma;
static int results[8];
static uint32_t calls;

static void close_channel(yoke_handle unused)
{
    (void)unused;
    CHECK_OK(yoke_dma_close(dma));
    CHECK_FAILS(yoke_dma_wait_all(dma, patiently()), BAD_HANDLE);
}

static void open_channel(const yoke_dma_driver *driver)
{
    CHECK_OK(yoke_dma_open(&(yoke_dma_config){.ring = ring, .ring_slots = 3, .driver = driver}, &dma));
    after_case(close_channel, 0);
    fill_pattern(source, BYTES, 1);
    memset(target, 0, BYTES);
    calls = 0;
}

static void note(int result, void *unused)
{
    (void)unused;
    results[calls % COUNT_OF(results)] = result;
    __atomic_store_n(&calls, calls + 1, __ATOMIC_RELEASE);
}

static int push(size_t offset, size_t size, uint32_t tag, yoke_time deadline)
{
    return yoke_dma_push(dma, &(yoke_dma_copy){.to = target + offset, .from = source + offset, .size = size},
                         &(yoke_dma_options){.tag = tag, .callback = note}, deadline);
}

static void a_ring_wraps_and_numbers_its_tasks(void)
{
    open_channel(NULL);
    for (uint32_t part = 0; part < 10; part++)
        CHECK_EQUAL(push(part * (size_t)4000, 4000, 0, patiently()), part + 1);
    CHECK_OK(yoke_dma_wait(dma, 10, patiently()));
    CHECK_EQUAL(calls, 10);
    CHECK(has_pattern(target, BYTES, 1));
    CHECK_OK(yoke_dma_wait(dma, 1, YOKE_NO_WAIT));
    CHECK_FAILS(yoke_dma_wait(dma, 11, patiently()), STATE);
}

static void a_list_runs_in_order_and_rows_keep_their_gaps(void)
{
    open_channel(NULL);
    const yoke_dma_copy copies[] = {
        {target, source, 190, 200, 200, 191}, {0}, {target + 190, target, 5, 200, 200, 200}};
    yoke_dma_task task = {.copies = copies, .count = 3};
    CHECK_OK(yoke_dma_wait(dma, yoke_dma_start(dma, &task), patiently()));
    CHECK_EQUAL(task.copied, 3);
    for (uint32_t at = 0; at < BYTES; at++)
        CHECK_EQUAL(target[at], at % 200 < 195 ? source[at / 200 * 191 + at % 200 % 190] : 0);
}

static void bad_copies_are_refused(void)
{
    open_channel(NULL);
    const yoke_dma_copy copies[] = {{NULL, source, 1, 0, 0, 0},          {target, NULL, 1, 0, 0, 0},
                                    {source + 7, source, 8, 0, 0, 0},    {target, source, 8, 2, 7, 8},
                                    {source + 12, source, 8, 2, 16, 16}, {target, source, 8, SIZE_MAX, 8, 8}};
    for (size_t index = 0; index < COUNT_OF(copies); index++)
        CHECK_FAILS(yoke_dma_push(dma, &copies[index], NULL, patiently()), ARGUMENT);
    CHECK_FAILS(push(0, 1, YOKE_DMA_TAGS, patiently()), ARGUMENT);
    CHECK_EQUAL(yoke_dma_outstanding(dma), 0);
}

static void restart(int result, void *task)
{
    note(result, NULL);
    if (calls < 3)
        CHECK_OK(yoke_dma_start(dma, task));
}

static void callbacks_come_unasked_and_may_start_tasks(void)
{
    open_channel(NULL);
    yoke_dma_copy copy = {.to = target, .from = source, .size = BYTES};
    yoke_dma_task task = {.copies = &copy, .count = 1, .options = {.callback = restart, .argument = &task}};
    CHECK_OK(yoke_dma_start(dma, &task));
    AWAIT(__atomic_load_n(&calls, __ATOMIC_ACQUIRE) == 3);
    CHECK(has_pattern(target, BYTES, 1));
    CHECK_OK(yoke_dma_wait_all(dma, patiently()));
}

static void a_paused_channel_fills_up_and_can_be_aborted(void)
{
    open_channel(NULL);
    CHECK_OK(yoke_dma_pause(dma, true));
    for (uint32_t tag = 0; tag < 3; tag++)
        CHECK_OK(push(0, BYTES, tag, YOKE_NO_WAIT));
    CHECK_FAILS(push(0, 1, 0, briefly()), TIMEOUT);
    CHECK_FAILS(yoke_dma_start(dma, &ring[0].task), STATE);
    CHECK_EQUAL(yoke_dma_outstanding(dma), 3);
    uint32_t idle;
    CHECK_OK(yoke_dma_wait_tags(dma, 0xC, YOKE_DMA_ANY, &idle, patiently()));
    CHECK_FAILS(yoke_dma_wait_tags(dma, 0xC, YOKE_DMA_ALL, &idle, briefly()), TIMEOUT);
    CHECK_EQUAL(idle, 8);
    CHECK_OK(yoke_dma_abort(dma));
    CHECK_EQUAL(calls, 3);
    CHECK_FAILS(results[2], STATE);
    CHECK_FAILS(yoke_dma_wait(dma, 3, patiently()), STATE);
    CHECK_EQUAL(target[0] | target[1], 0);
    CHECK_OK(push(0, BYTES, 31, patiently()));
    CHECK_OK(yoke_dma_wait_tags(dma, 1U << 31, YOKE_DMA_ALL, NULL, patiently()));
    CHECK(has_pattern(target, BYTES, 1));
}

static int engine_state;

static int start_engine(void *engine, yoke_dma *channel, const yoke_dma_copy *copy)
{
    CHECK(!engine && channel == dma && copy->rows == 1);
    engine_state = YOKE_DMA_PENDING;
    return YOKE_OK;
}

static int poll_engine(void *engine)
{
    (void)engine;
    return engine_state;
}

static void stop_engine(void *engine)
{
    (void)engine;
    engine_state = YOKE_ERROR_STATE;
}

static void an_engines_error_stops_the_channel(void)
{
    static const yoke_dma_driver driver = {start_engine, poll_engine, stop_engine, 0};
    open_channel(&driver);
    for (int task = 0; task < 3; task++)
        CHECK_OK(push(0, 1, 0, patiently()));
    CHECK_FAILS(yoke_dma_wait(dma, 1, briefly()), TIMEOUT);
    engine_state = YOKE_OK;
    yoke_dma_interrupt(dma);
    engine_state = YOKE_ERROR_UNREACHABLE;
    yoke_dma_interrupt(dma);
    CHECK(calls == 3 && results[0] == 0 && results[1] == YOKE_ERROR_UNREACHABLE &&
          results[2] == YOKE_ERROR_STATE);
    CHECK_OK(yoke_dma_wait(dma, 1, patiently()));
    CHECK_FAILS(yoke_dma_wait(dma, 2, patiently()), UNREACHABLE);
    CHECK_FAILS(push(0, 1, 0, patiently()), UNREACHABLE);
    CHECK_OK(yoke_dma_abort(dma));
    CHECK_OK(push(0, 1, 0, patiently()));
    CHECK_OK(yoke_dma_abort(dma));
    CHECK_FAILS(engine_state, STATE);
}

static int invert(void *block, size_t size, size_t offset, void *limit)
{
    for (uint8_t *byte = block; size--; byte++)
        *byte = (uint8_t) ~*byte;
    return offset >= *(size_t *)limit ? 7 : 0;
}

static void a_stream_passes_through_two_buffers(void)
{
    static uint8_t buffers[2][999];
    open_channel(NULL);
    size_t limit = SIZE_MAX;
    yoke_dma_stream stream = {source, target, BYTES, {buffers[0], buffers[1]}, 999, invert, &limit};
    CHECK_OK(yoke_dma_run_stream(dma, &stream, patiently()));
    stream.from = target;
    limit = 9990;
    CHECK_EQUAL(yoke_dma_run_stream(dma, &stream, patiently()), 7);
    for (uint32_t at = 0; at < BYTES; at++)
        CHECK_EQUAL(target[at], source[at] ^ (at < limit ? 0 : 0xFF));
    stream.buffers[1] = buffers[0] + 1;
    CHECK_FAILS(yoke_dma_run_stream(dma, &stream, patiently()), ARGUMENT);
}

static void caches_are_kept_for_the_program(void)
{
    open_channel(NULL);
    yoke_heap heap = yoke_heap_of_region(2);
    void *from, *to;
    CHECK_OK(yoke_heap_alloc(heap, 1024, 0, &from));
    CHECK_OK(yoke_heap_alloc(heap, 1024, 0, &to));
    fill_pattern(from, 1024, 2);
    fill_pattern(to, 1024, 3);
    CHECK_OK(yoke_dma_push(dma, &(yoke_dma_copy){.to = to, .from = from, .size = 1024}, NULL, patiently()));
    CHECK_OK(yoke_dma_wait_all(dma, patiently()));
    CHECK(has_pattern(to, 1024, 2));
    CHECK_OK(yoke_heap_free(heap, from));
    CHECK_OK(yoke_heap_free(heap, to));
}

CASES(CASE(a_ring_wraps_and_numbers_its_tasks), CASE(a_list_runs_in_order_and_rows_keep_their_gaps),
      CASE(bad_copies_are_refused), CASE(callbacks_come_unasked_and_may_start_tasks),
      CASE(a_paused_channel_fills_up_and_can_be_aborted), CASE(an_engines_error_stops_the_channel),
      CASE(a_stream_passes_through_two_buffers), CASE(caches_are_kept_for_the_program))
