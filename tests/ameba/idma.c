/* The iDMA library. The argument "board" says that the program has ameba-lite's memories. */
#include <xtensa/idma.h>

#include "check.h"

_Static_assert(IDMA_ERR_NO_BUF == -40 && IDMA_ERR_BAD_DESC == -20 && IDMA_ERR_BUSY == -15, "status");
_Static_assert(IDMA_ERR_BUF_OVFL == -7 && IDMA_ERR_BAD_INIT == -5 && IDMA_CANT_SLEEP == 1, "status");
_Static_assert(MAX_BLOCK_16 == 3 && TICK_CYCLES_128 == 7 && IDMA_STATE_ERROR == 5, "settings");
_Static_assert(IDMA_ERR_DESC_UNSUP_DIR == 8 && IDMA_ERR_FETCH_ADDR == 0x2000, "error bits");
_Static_assert(sizeof(idma_error_details_t) == 16 && offsetof(idma_error_details_t, dstAddr) == 12,
               "details");
_Static_assert(IDMA_SIZE(1) == XCHAL_DCACHE_LINESIZE && IDMA_SIZE(0) == 0, "rounding");

#define LARGE 98304
#define SMALL 64

IDMA_BUFFER_DEFINE(ring, 3, IDMA_2D_DESC);
IDMA_BUFFER_DEFINE(task, 2, IDMA_2D_DESC);
IDMA_BUFFER_DEFINE(other_task, 1, IDMA_2D_DESC);
IDMA_BUFFER_DEFINE(never_used, 1, IDMA_1D_DESC);

static u8 source[LARGE] ALIGNDCACHE __attribute__((section(".sram_dsp.bss")));
static u8 result[SMALL * 2] ALIGNDCACHE __attribute__((section(".sram_dsp.bss")));
static u8 near[LARGE] __attribute__((section(".dram1.bss")));

static volatile int calls, done_interrupts, error_interrupts;
static volatile uint32_t last_error;
static SemaphoreHandle_t finished;

static void count_call(void *data)
{
    calls = calls * 10 + *(const char *)data - '0';
}

static void on_error(const idma_error_details_t *details)
{
    last_error = details->err_type;
}

static void on_done_interrupt(void *channel)
{
    done_interrupts += 1 + (channel != NULL);
}

static void on_error_interrupt(void *channel)
{
    error_interrupts += 1 + (channel != NULL);
}

static void reset(void)
{
    CHECK(idma_init(IDMA_OCD_HALT_ON, MAX_BLOCK_16, 16, TICK_CYCLES_1, 0, on_error) == IDMA_OK);
    calls = done_interrupts = error_interrupts = 0;
    last_error = IDMA_NO_ERR;
    memset(near, 0, sizeof near);
}

static void reset_ring(idma_type_t type, int count)
{
    reset();
    CHECK(idma_init_loop(ring, type, count, "1", count_call) == IDMA_OK);
}

static int32_t drain_ring(void)
{
    int32_t status;
    while ((status = idma_buffer_status()) > 0)
        continue;
    return status;
}

static int32_t process(idma_buffer_t *buffer)
{
    while (idma_task_status(buffer) > 0)
        idma_process_tasks();
    return idma_task_status(buffer);
}

static bool arrived(size_t at, size_t from, size_t size)
{
    return memcmp(near + at, source + from, size) == 0;
}

static void setting_up(void)
{
    CHECK(idma_init_loop(ring, IDMA_1D_DESC, 2, NULL, NULL) == IDMA_ERR_NOT_INIT);
    CHECK(idma_copy_task(task, near, source, SMALL, 0, NULL, NULL) == IDMA_ERR_NOT_INIT);
    CHECK(idma_init(0, MAX_BLOCK_2, 0, TICK_CYCLES_1, 0, NULL) == IDMA_ERR_BAD_INIT);
    CHECK(idma_init(0, MAX_BLOCK_2, 65, TICK_CYCLES_1, 0, NULL) == IDMA_ERR_BAD_INIT);
    CHECK(idma_init(0, (idma_max_block_t)4, 1, TICK_CYCLES_1, 0, NULL) == IDMA_ERR_BAD_INIT);
    CHECK(idma_init(0, MAX_BLOCK_2, 1, (idma_ticks_cyc_t)8, 0, NULL) == IDMA_ERR_BAD_INIT);
    CHECK(idma_init(0, MAX_BLOCK_2, 64, TICK_CYCLES_128, 100, NULL) == IDMA_OK);
    CHECK(idma_get_state() == IDMA_STATE_IDLE && idma_sleep() == IDMA_CANT_SLEEP);
    CHECK(idma_copy_desc(near, source, SMALL, 0) == IDMA_ERR_NO_BUF &&
          idma_schedule_desc(1) == IDMA_ERR_NO_BUF);
    CHECK(idma_buffer_status() == IDMA_ERR_NO_BUF && idma_desc_done(1) == -1);
    CHECK(idma_update_desc_size(1) == IDMA_ERR_NO_BUF);
    CHECK(idma_init_loop(NULL, IDMA_1D_DESC, 2, NULL, NULL) == IDMA_ERR_NO_BUF);
    CHECK(idma_init_loop(ring, (idma_type_t)3, 2, NULL, NULL) == IDMA_ERR_BAD_DESC);
    CHECK(idma_init_loop(ring, IDMA_1D_DESC, 0, NULL, NULL) == IDMA_ERR_BAD_DESC);
    CHECK(idma_add_desc(never_used, near, source, SMALL, 0) == IDMA_ERR_TASK_NOT_INIT);
    CHECK(idma_schedule_task(never_used) == IDMA_ERR_TASK_NOT_INIT);
    CHECK(idma_task_status(never_used) == IDMA_TASK_NOINIT && idma_task_status(NULL) == IDMA_TASK_NOINIT);
    CHECK(idma_register_interrupts(1, NULL, NULL) == IDMA_ERR_BAD_CHAN);
    CHECK(idma_register_interrupts(0, on_done_interrupt, on_error_interrupt) == IDMA_OK);
}

static void copies(void)
{
    reset_ring(IDMA_1D_DESC, 2);
    for (int32_t index = 1; index <= 5; index++) {
        CHECK(idma_desc_done(index) == 0);
        CHECK(idma_copy_desc(near, source + index, LARGE - 8, DESC_IDMA_PRIOR_H) == index);
        while (idma_desc_done(index) == 0)
            continue;
        CHECK(arrived(0, (size_t)index, LARGE - 8) && idma_desc_done(1) == 1);
    }
    CHECK(idma_get_state() == IDMA_STATE_DONE && idma_buffer_check_errors() == IDMA_NO_ERR && calls == 0);
    CHECK(idma_copy_2d_desc(near, source, 4, 0, 2, 8, 8) == IDMA_ERR_BAD_DESC);
    CHECK(idma_copy_task(task, near, source, SMALL, 0, NULL, NULL) == IDMA_ERR_IN_SPEC_MODE);
    CHECK(idma_process_tasks() == IDMA_ERR_IN_SPEC_MODE && idma_abort_tasks() == IDMA_ERR_IN_SPEC_MODE);
    CHECK(idma_schedule_task(ring) == IDMA_ERR_IN_SPEC_MODE);

    /* In order: the second reads what the first wrote. */
    CHECK(idma_copy_desc(near, source, LARGE, 0) == 6);
    CHECK(idma_copy_desc(result, near + LARGE - SMALL, SMALL, 0) == 7);
    idma_hw_wait_all();
    xthal_dcache_region_invalidate(result, SMALL);
    CHECK(idma_hw_num_outstanding() == 0 && memcmp(result, source + LARGE - SMALL, SMALL) == 0);
    CHECK(idma_copy_desc(near, source, 0, 0) == 8 && drain_ring() == 0);

    reset_ring(IDMA_64B_DESC, 1);
    CHECK(idma_copy_2d_desc(near, source, 5, 0, 3, 100, 8) == 1 && drain_ring() == 0);
    CHECK(arrived(0, 0, 5) && arrived(8, 100, 5) && arrived(16, 200, 5) && near[5] == 0 && near[24] == 0);
    CHECK(idma_copy_2d_desc(near, source + 7, 4, 0, 2, 0, 4) == 2 && drain_ring() == 0);
    CHECK(arrived(0, 7, 4) && arrived(4, 7, 4));
}

TASK(resumer)
{
    idma_resume();
    vTaskDelete(NULL);
}

static void pausing(void)
{
    reset_ring(IDMA_1D_DESC, 2);
    idma_pause();
    CHECK(idma_copy_desc(near, source, SMALL, 0) == 1 && idma_copy_desc(near + SMALL, source, SMALL, 0) == 2);
    CHECK(idma_copy_desc(near, source, SMALL, 0) == IDMA_ERR_BUF_OVFL);
    CHECK(idma_init_loop(ring, IDMA_1D_DESC, 2, NULL, NULL) == IDMA_ERR_BUSY);
    CHECK(idma_update_desc_size(1) == IDMA_ERR_BUSY);
    vTaskDelay(2);
    CHECK(idma_get_state() == IDMA_STATE_HALT && idma_buffer_status() == 2 && idma_hw_num_outstanding() == 2);
    CHECK(idma_desc_done(1) == 0);
    spawn(resumer, tskIDLE_PRIORITY, NULL); /* it can run only while this task sleeps */
    CHECK(idma_sleep() >= IDMA_OK && idma_buffer_status() == 0 && arrived(SMALL, 0, SMALL));

    CHECK(idma_copy_desc(near, source, LARGE, 0) == 3 && idma_stop() == IDMA_OK);
    CHECK(idma_copy_desc(near, source, SMALL, 0) == IDMA_ERR_NOT_INIT && idma_hw_num_outstanding() == 0);
}

static void scheduling(void)
{
    reset_ring(IDMA_2D_DESC, 3);
    CHECK(idma_add_desc(ring, near, source, SMALL, 0) == IDMA_OK);
    CHECK(idma_schedule_desc(2) == IDMA_ERR_TASK_EMPTY);
    CHECK(idma_add_2d_desc(ring, near + 100, source, 2, 0, 2, 10, 2) == IDMA_OK);
    CHECK(idma_add_desc(ring, near + 200, source + 9, SMALL, 0) == IDMA_OK);
    CHECK(idma_add_desc(ring, near, source, SMALL, 0) == IDMA_ERR_BUF_OVFL);
    CHECK(idma_copy_desc(near, source, SMALL, 0) == IDMA_ERR_BAD_DESC);
    CHECK(idma_schedule_desc(4) == IDMA_ERR_BUF_OVFL && idma_buffer_status() == 0);
    CHECK(idma_schedule_desc(2) == 2 && drain_ring() == 0);
    CHECK(arrived(0, 0, SMALL) && arrived(102, 10, 2) && near[201] == 0);
    near[1] = 0;
    CHECK(idma_schedule_desc_fast(2) == 4 && drain_ring() == 0 && arrived(200, 9, SMALL) &&
          arrived(0, 0, SMALL));

    CHECK(idma_update_desc_dst(near + 300) == IDMA_OK && idma_update_desc_src(source + 50) == IDMA_OK);
    CHECK(idma_update_desc_size(1) == IDMA_OK && idma_schedule_desc(1) == 5 && drain_ring() == 0);
    CHECK(arrived(300, 50, 1) && near[301] == 0 && arrived(302, 60, 1));
}

static void give(void *data)
{
    xSemaphoreGiveFromISR(data, NULL);
}

static void chain(void *data)
{
    UNUSED(data);
    if (++calls < 4)
        CHECK(idma_copy_desc(near, source + calls, LARGE - 8, DESC_NOTIFY_W_INT) == calls + 1);
}

static void interrupts(void)
{
    reset_ring(IDMA_1D_DESC, 3);
    taskENTER_CRITICAL();
    CHECK(idma_copy_desc(near, source, SMALL, DESC_NOTIFY_W_INT) == 1);
    CHECK(idma_copy_desc(near + SMALL, source, SMALL, 0) == 2);
    CHECK(idma_copy_desc(near + 2 * SMALL, source, LARGE / 2, DESC_NOTIFY_W_INT) == 3);
    CHECK(drain_ring() == 0 && calls == 0);
    taskEXIT_CRITICAL();
    CHECK(calls == 11 && done_interrupts == 2);

    CHECK(idma_copy_desc(near, source, LARGE, DESC_NOTIFY_W_INT) == 4);
    while (idma_buffer_status() > 0)
        CHECK(idma_sleep() >= IDMA_OK);
    CHECK(calls == 111 && idma_sleep() == IDMA_CANT_SLEEP);

    /* Nothing here looks at the engine. */
    reset();
    CHECK(idma_init_loop(ring, IDMA_1D_DESC, 1, finished, give) == IDMA_OK);
    CHECK(idma_copy_desc(near, source, LARGE, DESC_NOTIFY_W_INT) == 1);
    CHECK(xSemaphoreTake(finished, portMAX_DELAY) && arrived(0, 0, LARGE));
    CHECK(idma_init_loop(ring, IDMA_1D_DESC, 1, NULL, chain) == IDMA_OK);
    CHECK(idma_copy_desc(near, source, LARGE, DESC_NOTIFY_W_INT) == 1);
    while (calls < 4)
        continue;
    CHECK(arrived(0, 3, LARGE - 8));
}

static void fails_with(idma_hw_error_t error, void *to, const void *from, uint32_t flags)
{
    reset_ring(IDMA_1D_DESC, 3);
    idma_pause();
    CHECK(idma_copy_desc(near, source, LARGE / 2, 0) == 1 && idma_copy_desc(to, from, SMALL, flags) == 2);
    CHECK(idma_copy_desc(near + LARGE / 2, source, SMALL, 0) == 3);
    idma_resume();
    while (!error_interrupts)
        continue;
    CHECK(drain_ring() == IDMA_ERR_HW_ERROR && idma_desc_done(2) == -1 &&
          idma_get_state() == IDMA_STATE_ERROR);
    CHECK(arrived(0, 0, LARGE / 2) && near[LARGE / 2 + 1] == 0);
    CHECK(idma_buffer_check_errors() == error && last_error == error && error_interrupts == 1);
    const idma_error_details_t *details = idma_buffer_error_details();
    CHECK(details->err_type == error && details->currDesc - (uint32_t)(uintptr_t)ring < sizeof ring);
    CHECK(details->srcAddr == (uint32_t)(uintptr_t)from && details->dstAddr == (uint32_t)(uintptr_t)to);
    CHECK(idma_copy_desc(near, source, SMALL, 0) == IDMA_ERR_BUFFER_IN_ERROR);
    CHECK(idma_sleep() == IDMA_CANT_SLEEP);
    idma_hw_wait_all();
}

static void errors(bool has_board)
{
    fails_with(IDMA_ERR_DESC_NULL_ADDR, NULL, near, 0);
    fails_with(IDMA_ERR_DESC_NULL_ADDR, near, NULL, 0);
    fails_with(IDMA_ERR_DESC_BAD_PARAMS, near, source, DESC_IDMA_TRIG_WAIT);
    fails_with(IDMA_ERR_DESC_BAD_PARAMS, near + 1, near, 0);
    if (!has_board)
        return;
    fails_with(IDMA_ERR_DESC_UNSUP_DIR, result, source, 0);
    fails_with(IDMA_ERR_WRITE_ADDR, (void *)((uintptr_t)near + 128 * 1024 - SMALL / 2), source, 0);
    fails_with(IDMA_ERR_READ_ADDR, result, (void *)((uintptr_t)near + 128 * 1024 - SMALL / 2), 0);
}

static void tasks(void)
{
    reset();
    CHECK(idma_init_task(task, IDMA_2D_DESC, 2, count_call, "1") == IDMA_OK);
    CHECK(idma_task_status(task) == IDMA_TASK_EMPTY && idma_schedule_task(task) == IDMA_ERR_TASK_EMPTY);
    CHECK(idma_add_desc(task, near, source, LARGE / 2, 0) == IDMA_OK);
    CHECK(idma_schedule_task(task) == IDMA_ERR_BAD_TASK);
    CHECK(idma_add_2d_desc(task, near + LARGE / 2, source, 3, 0, 2, 20, 3) == IDMA_OK);
    CHECK(idma_add_desc(task, near, source, SMALL, 0) == IDMA_ERR_BUF_OVFL);
    CHECK(idma_schedule_task(task) == IDMA_OK);
    CHECK(idma_schedule_task(task) == IDMA_ERR_BUSY);
    CHECK(idma_init_task(task, IDMA_1D_DESC, 1, NULL, NULL) == IDMA_ERR_BUSY);
    CHECK(idma_copy_2d_task(other_task, near + LARGE - 4, source, 2, 0, 2, 30, 2, "2", count_call) ==
          IDMA_OK);
    CHECK(idma_init_loop(ring, IDMA_1D_DESC, 1, NULL, NULL) == IDMA_ERR_BUSY);
    CHECK(idma_copy_desc(near, source, SMALL, 0) == IDMA_ERR_NOT_SPEC_MODE);
    idma_hw_wait_all();
    CHECK(idma_task_status(task) == 2 && idma_task_status(other_task) == 1 && calls == 0);
    CHECK(idma_process_tasks() == IDMA_OK && calls == 12 && done_interrupts == 0);
    CHECK(idma_task_status(task) == IDMA_TASK_DONE && idma_task_status(other_task) == IDMA_TASK_DONE);
    CHECK(arrived(0, 0, LARGE / 2) && arrived(LARGE / 2 + 3, 20, 3) && arrived(LARGE - 2, 30, 2));

    near[1] = 0;
    CHECK(idma_schedule_task(task) == IDMA_OK && process(task) == IDMA_TASK_DONE && arrived(0, 0, 2));
    CHECK(idma_copy_task(task, near, source + 1, LARGE - 1, DESC_NOTIFY_W_INT, "3", count_call) == IDMA_OK);
    while (idma_task_status(task) > 0)
        idma_sleep();
    CHECK(calls == 1213 && done_interrupts == 1 && arrived(0, 1, LARGE - 1));
}

static void failing_tasks(void)
{
    reset();
    idma_pause();
    CHECK(idma_copy_task(task, near, source, SMALL, 0, "1", count_call) == IDMA_OK);
    CHECK(idma_abort_tasks() == IDMA_OK && idma_task_status(task) == IDMA_TASK_ABORTED && near[1] == 0);

    idma_pause();
    CHECK(idma_copy_task(task, near, NULL, SMALL, 0, "1", count_call) == IDMA_OK);
    CHECK(idma_copy_task(other_task, near, source, SMALL, 0, "2", count_call) == IDMA_OK);
    idma_resume();
    CHECK(process(task) == IDMA_TASK_ERROR && idma_task_status(other_task) == IDMA_TASK_ABORTED &&
          calls == 0);
    CHECK(idma_error_details()->err_type == IDMA_ERR_DESC_NULL_ADDR && last_error == IDMA_ERR_DESC_NULL_ADDR);
    CHECK(idma_process_tasks() == IDMA_ERR_HW_ERROR &&
          idma_schedule_task(other_task) == IDMA_ERR_TASK_IN_ERROR);
    CHECK(idma_abort_tasks() == IDMA_OK && idma_error_details()->err_type == IDMA_NO_ERR);
    CHECK(idma_schedule_task(other_task) == IDMA_OK && process(other_task) == IDMA_TASK_DONE && calls == 2);
}

TASK(cases)
{
    finished = xSemaphoreCreateBinary();
    for (size_t at = 0; at < LARGE; at++)
        source[at] = (u8)(at % 251 + 1);
    DCache_Clean(source, LARGE);
    setting_up();
    copies();
    pausing();
    scheduling();
    interrupts();
    errors(argument != NULL);
    tasks();
    failing_tasks();
    printf("passed\n");
    vTaskDelete(NULL);
}

int main(int count, char **arguments)
{
    spawn(cases, 1, count > 1 ? arguments[1] : NULL);
    vTaskStartScheduler();
}
