/* The typed heaps and static placement, with ameba-lite's memories. */
#include <dsp_heap_types.h>
#include <sram_heap.h>
#include <yoke/memory.h>

#include "check.h"
#include "tasks/tasks.h"

#define NO_TYPE ((MALLOC_TYPES)3)

extern char _memmap_seg_dram0_0_end[], _memmap_seg_dram0_0_max[];

int table[100] __attribute__((section(".sram_dsp.data"))) = {5};
char taken[5000] __attribute__((section(".dram0.bss")));
const int factor __attribute__((section(".dram1.rodata"))) = 3;

__attribute__((section(".sram_dsp.text"), noinline)) static int scale(int value)
{
    return value * *(const volatile int *)&factor;
}

static const char *const names[] = {"DTCM0", "DTCM1", "SRAM"};

static bool is_in(const void *block, MALLOC_TYPES type)
{
    return block && yoke_memory_of(block) == yoke_memory_find(names[type]);
}

static bool is_filled(const char *block, size_t size, char value)
{
    return block[0] == value && memcmp(block, block + 1, size - 1) == 0;
}

static void placement(void)
{
    CHECK(scale(table[0]) == 15 && is_in(table, TYPE_SRAM) && is_in(&factor, TYPE_DTCM1));
    CHECK(rtos_heap_types_get_largest_free_block(TYPE_DTCM1) >= 120 * 1024);
    uint32_t largest = rtos_heap_types_get_largest_free_block(TYPE_DTCM0);
    char *block = rtos_heap_types_malloc(largest, TYPE_DTCM0);
    CHECK(block && is_in(taken, TYPE_DTCM0) && (uintptr_t)block >= (uintptr_t)(taken + sizeof taken));
    CHECK((uintptr_t)block >= (uintptr_t)_memmap_seg_dram0_0_end);
    CHECK((uintptr_t)block + largest <= (uintptr_t)_memmap_seg_dram0_0_max);
    rtos_heap_types_free(block);
    CHECK(rtos_heap_types_get_free_size(TYPE_DTCM0) <= 128 * 1024 - sizeof taken);
    CHECK(rtos_heap_types_get_free_size(TYPE_SRAM) <= 256 * 1024 - 64);
    CHECK(rtos_heap_types_get_free_size(TYPE_SRAM) > 240 * 1024 && !dsp_heap_types_sram_is_alias());
}

static void one_pool(MALLOC_TYPES type)
{
    uint32_t before = rtos_heap_types_get_free_size(type);
    char *blocks[20];
    for (uint32_t size = 1; size <= 20; size++) {
        char *block = blocks[size - 1] = rtos_heap_types_malloc(size * 7, type);
        CHECK(is_in(block, type) && (uintptr_t)block % 16 == 0);
        memset(block, 0x55, size * 7);
    }
    uint32_t low = rtos_heap_types_get_free_size(type);
    CHECK(low <= before - 1470);
    for (size_t index = 0; index < 20; index++)
        rtos_heap_types_free(blocks[index]);
    CHECK(rtos_heap_types_get_free_size(type) == before &&
          rtos_heap_types_get_min_ever_free_size(type) <= low);

    char *zeroed = rtos_heap_types_zmalloc(700, type), *counted = rtos_heap_types_calloc(7, 100, type);
    CHECK(is_in(zeroed, type) && is_filled(zeroed, 700, 0) && is_in(counted, type) &&
          is_filled(counted, 700, 0));
    rtos_heap_types_free(zeroed);
    rtos_heap_types_free(counted);

    uint32_t largest = rtos_heap_types_get_largest_free_block(type);
    char *all = rtos_heap_types_malloc(largest, type);
    CHECK(largest <= before && is_in(all, type) && !rtos_heap_types_malloc(4096, type));
    rtos_heap_types_free(all);
    CHECK(!rtos_heap_types_malloc(0, type) && !rtos_heap_types_zmalloc(UINT32_MAX, type));
    CHECK(!rtos_heap_types_calloc(0x10000, 0x10001, type) && !rtos_heap_types_calloc(0, 4, type));
    CHECK(rtos_heap_types_get_free_size(type) == before);
}

static void resizing(void)
{
    uint32_t before = rtos_heap_types_get_free_size(TYPE_DTCM0);
    char *block = rtos_heap_types_realloc(NULL, 100, TYPE_DTCM0);
    CHECK(is_in(block, TYPE_DTCM0));
    memset(block, 7, 100);
    block = rtos_heap_types_realloc(block, 9000, TYPE_DTCM0);
    CHECK(is_in(block, TYPE_DTCM0) && is_filled(block, 100, 7));
    CHECK(!rtos_heap_types_realloc(block, 1 << 20, TYPE_DTCM0) &&
          !rtos_heap_types_realloc(block, 8, NO_TYPE));
    block = rtos_heap_types_realloc(block, 50, TYPE_SRAM);
    CHECK(is_in(block, TYPE_SRAM) && is_filled(block, 50, 7) &&
          !rtos_heap_types_realloc(block, 0, TYPE_SRAM));

    block = malloc(30);
    memset(block, 8, 30);
    block = rtos_heap_types_realloc(block, 3000, TYPE_DTCM0);
    CHECK(is_in(block, TYPE_DTCM0) && is_filled(block, 30, 8));
    rtos_heap_types_free(block);
    CHECK(rtos_heap_types_get_free_size(TYPE_DTCM0) == before);
}

/* Prefers DTCM0, and takes the default heap if that is full. */
static void *fast_if_possible(void)
{
    void *buffer = rtos_heap_types_malloc(4096, TYPE_DTCM0);
    if (buffer == NULL)
        buffer = malloc(4096);
    return buffer;
}

static void falling_back(void)
{
    void *buffers[40];
    for (size_t index = 0; index < 40; index++)
        buffers[index] = fast_if_possible();
    CHECK(is_in(buffers[0], TYPE_DTCM0) && buffers[39] && !is_in(buffers[39], TYPE_DTCM0));
    for (size_t index = 0; index < 40; index++)
        rtos_heap_types_free(buffers[index]);
    rtos_heap_types_free(NULL);
}

static void older_names(void)
{
    int before = sram_get_free_size();
    char *block = sram_malloc(100), *zeroed = sram_calloc(10, 10);
    CHECK(is_in(block, TYPE_SRAM) && is_in(zeroed, TYPE_SRAM) && is_filled(zeroed, 100, 0));
    CHECK(sram_get_free_size() <= before - 200 && !sram_malloc(-1) && !sram_calloc(-1, -1));
    sram_free(block);
    sram_free(zeroed);
    CHECK(sram_get_free_size() == before);
}

static void allocate_in_interrupt(struct yoke_timer *timer)
{
    UNUSED(timer);
    rtos_heap_types_malloc(16, TYPE_DTCM0);
}

static void from_interrupt(void)
{
    static struct yoke_timer timer = {.expire = allocate_in_interrupt};
    taskENTER_CRITICAL();
    yoke_timer_start(&timer, yoke_now());
    taskEXIT_CRITICAL();
    vTaskDelay(1);
}

static void free_twice(void)
{
    void *block = rtos_heap_types_malloc(16, TYPE_DTCM1);
    rtos_heap_types_free(block);
    rtos_heap_types_free(block);
}

static void exhaust_alias(void)
{
    CHECK(dsp_heap_types_sram_is_alias() && is_in(rtos_heap_types_malloc(16, TYPE_SRAM), TYPE_SRAM));
    CHECK(!rtos_heap_types_malloc(0, TYPE_SRAM) && !rtos_heap_types_malloc(1 << 20, TYPE_DTCM0));
    rtos_heap_types_malloc(1 << 20, TYPE_SRAM);
}

int main(int count, char **arguments)
{
    const char *mistake = count > 1 ? arguments[1] : "";
    if (strcmp(mistake, "interrupt") == 0)
        from_interrupt();
    if (strcmp(mistake, "twice") == 0)
        free_twice();
    if (strcmp(mistake, "alias") == 0)
        exhaust_alias();
    placement();
    for (MALLOC_TYPES type = TYPE_DTCM0; type <= TYPE_SRAM; type++)
        one_pool(type);
    CHECK(!rtos_heap_types_malloc(16, NO_TYPE) && !rtos_heap_types_calloc(1, 1, (MALLOC_TYPES)-1));
    CHECK(!rtos_heap_types_get_free_size(NO_TYPE) && !rtos_heap_types_get_largest_free_block(NO_TYPE));
    CHECK(!rtos_heap_types_get_min_ever_free_size(NO_TYPE));
    resizing();
    falling_back();
    older_names();
    dsp_heap_types_dump();
    return 0;
}
