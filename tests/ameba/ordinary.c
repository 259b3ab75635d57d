/* Sends ordinary memory through DTCM and back. The arguments say where the buffers lie, and name a form of
 * upkeep or a mistake. */
#include <FreeRTOS.h>
#include <stdlib.h>
#include <task.h>
#include <xtensa/idma.h>
#include <yoke/dma.h>

#include "check.h"

#define BYTES 1000
#define LARGE (1 << 20) /* malloc() maps such a block above 4 GiB */

IDMA_BUFFER_DEFINE(ring, 2, IDMA_1D_DESC);
static u8 near[BYTES] IDMA_DRAM;
static const char *form;

static bool is(const char *name)
{
    return strcmp(form, name) == 0;
}

static void *as_given(void *address)
{
    return is("cut") ? (void *)(uintptr_t)(u32)(uintptr_t)address : address;
}

static void by_idma(u8 *input, u8 *output)
{
    if (is("all"))
        xthal_dcache_all_writeback_inv();
    else if (is("wrong-call"))
        xthal_dcache_region_invalidate(input, BYTES); /* the wrong call */
    else if (!is("no-writeback"))
        xthal_dcache_region_writeback(as_given(input), BYTES);
    if (is("early") || is("peek") || is("cut"))
        xthal_dcache_region_invalidate(as_given(output), BYTES);
    if (is("peek"))
        (void)*(volatile u8 *)&output[1]; /* brings the line back */
    if (is("cleared"))
        memset(output, 0, BYTES);           /* the clearing */
    idma_copy_desc(near, input, BYTES, 0);  /* the hand-over */
    idma_copy_desc(output, near, BYTES, 0); /* the way back */
    idma_hw_wait_all();
    if (is("exact"))
        xthal_dcache_region_invalidate(output, BYTES);
}

/* Yoke's own DMA does the upkeep. */
static void by_yoke(u8 *input, u8 *output)
{
    yoke_dma *dma;
    CHECK(yoke_dma_open(NULL, &dma) == YOKE_OK);
    yoke_dma_copy copy = {.to = output, .from = input, .size = BYTES};
    yoke_dma_task task = {.copies = &copy, .count = 1};
    CHECK(yoke_dma_start(dma, &task) >= 0);
    CHECK(yoke_dma_wait_all(dma, YOKE_FOREVER) == YOKE_OK);
    yoke_dma_close(dma);
}

static void go_round(u8 *input, u8 *output)
{
    for (int round = 1; round <= 3; round++) {
        for (int at = 0; at < BYTES; at++)
            input[at] = (u8)(at + round); /* the store */
        (is("native") ? by_yoke : by_idma)(input, output);
        for (int at = 0; at < BYTES; at++)
            CHECK(output[at] == (u8)(at + round)); /* the load */
    }
    printf("passed\n");
    exit(0);
}

static __attribute__((noinline)) void leave_the_stack_dirty(void)
{
    u8 leftovers[4 * BYTES];
    memset(leftovers, 0x55, sizeof leftovers);
}

static __attribute__((noinline)) void with_buffers_on_stack(void)
{
    u8 input[BYTES], output[BYTES];
    go_round(input, output);
}

static void use_stack(void *unused)
{
    (void)unused;
    leave_the_stack_dirty();
    with_buffers_on_stack();
}

int main(int count, char **arguments)
{
    static u8 input[BYTES], output[BYTES];
    CHECK(count == 3);
    const char *place = arguments[1];
    form = arguments[2];
    idma_init(0, MAX_BLOCK_16, 16, TICK_CYCLES_1, 0, NULL);
    idma_init_loop(ring, IDMA_1D_DESC, 2, NULL, NULL);
    if (strcmp(place, "static") == 0)
        go_round(input, output);
    if (strcmp(place, "stack") == 0)
        use_stack(NULL);
    if (strcmp(place, "task") == 0) {
        xTaskCreate(use_stack, "task", 4096, NULL, 1, NULL);
        vTaskStartScheduler();
    }
    size_t size = strcmp(place, "large") == 0 ? LARGE : BYTES;
    go_round(malloc(size), malloc(size));
}
