/* Runs on two cores under --timing, in a memory so slow that the model decides every time. Only lower bounds
 * are checked, which no load on the machine can break. DMA comes before the attach, and from a SYS/BIOS task.
 */
#include <stdio.h>
#include <stdlib.h>

#include <ti/sysbios/BIOS.h>
#include <ti/sysbios/knl/Semaphore.h>
#include <ti/sysbios/knl/Task.h>
#include <yoke/yoke.h>

#define BYTES 50000U
#define ALONE UINT64_C(50000000) /* nanoseconds, at 1 MB/s */
#define CHECK(condition) ((condition) ? (void)0 : (printf("line %d failed\n", __LINE__), exit(1)))

static char slow[BYTES], near[2][BYTES];
static const yoke_memory memory = {
    .name = "SLOW", .start = slow, .end = slow + BYTES, .read_bandwidth = 1, .shared = true};
const struct yoke_memory_table yoke_memory_table = {.memories = &memory, .count = 1};

static yoke_dma *channels[2];
static yoke_dma_slot rings[2];

static void fetch(int channel, const yoke_dma_options *options)
{
    yoke_dma_copy copy = {.to = near[channel], .from = slow, .size = BYTES};
    CHECK(yoke_dma_push(channels[channel], &copy, options, YOKE_NO_WAIT) > 0);
}

static void post(int result, void *semaphore)
{
    CHECK(result == YOKE_OK);
    Semaphore_post(semaphore);
}

static void meet(uint32_t step)
{
    volatile uint32_t *steps = yoke_pointer_address(0);
    int self = yoke_core_self();
    steps[self] = step;
    while (steps[!self] < step)
        yoke_sleep_until(yoke_after_us(200));
}

static void body(UArg unused, UArg other)
{
    (void)unused;
    (void)other;
    Semaphore_Handle ended = Semaphore_create(0, NULL, NULL);
    slow[BYTES - 1] = 7;
    yoke_time start = yoke_now();
    fetch(0, &(yoke_dma_options){.callback = post, .argument = ended});
    fetch(1, NULL);
    CHECK(Semaphore_pend(ended, BIOS_WAIT_FOREVER) && near[0][BYTES - 1] == 7);
    CHECK(yoke_dma_wait_all(channels[1], YOKE_FOREVER) == YOKE_OK);
    CHECK(yoke_now() - start >= ALONE * 3 / 2);

    /* Between the last two meetings the memory has to deliver both cores' bytes. */
    CHECK(yoke_attach() == YOKE_OK);
    meet(1);
    start = yoke_now();
    meet(2);
    fetch(0, NULL);
    CHECK(yoke_dma_wait_all(channels[0], YOKE_FOREVER) == YOKE_OK);
    meet(3);
    CHECK(yoke_now() - start >= ALONE * 3 / 2);
    puts("timed");
    exit(0);
}

int main(void)
{
    for (int channel = 0; channel < 2; channel++)
        CHECK(yoke_dma_open(&(yoke_dma_config){.ring = &rings[channel], .ring_slots = 1},
                            &channels[channel]) == 0);
    Task_create(body, NULL, NULL);
    BIOS_start();
    return 1;
}
