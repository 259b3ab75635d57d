/* Runs on AmebaLite's DSP, and checks where everything has landed. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <yoke/memory.h>
#include <yoke/yoke.h>

#define REQUIRE(condition) require(condition, #condition)

extern char segment_end[] __asm__("_memmap_seg_dram0_0_end");
extern char segment_max[] __asm__("_memmap_seg_dram0_0_max");
extern const int filter_weights[];
extern int filter_gain, filter_calls;
int filter(int index);

__attribute__((section(".dram0.data"))) static volatile int ping[100] = {7};
__attribute__((section(".dram1.bss"))) static volatile int pong[100];
__attribute__((section(".sram_dsp.data"))) static volatile int factor = 6;

__attribute__((section(".sram_dsp.text"), noinline)) static int scale(int value)
{
    return value * factor++;
}

__attribute__((section(".flash.text"), noinline)) static int from_flash(void)
{
    return scale(ping[0]);
}

static void require(bool holds, const char *condition)
{
    if (!holds) {
        printf("not true: %s\n", condition);
        exit(1);
    }
}

static bool is_in(uintptr_t address, const char *name)
{
    const yoke_memory *memory = yoke_memory_of((const void *)address);
    return memory && strcmp(memory->name, name) == 0;
}

static void check_sections(void)
{
    REQUIRE(is_in((uintptr_t)ping, "DTCM0") && is_in((uintptr_t)pong, "DTCM1"));
    REQUIRE(is_in((uintptr_t)scale, "SRAM") && is_in((uintptr_t)from_flash, "FLASH"));
    REQUIRE(from_flash() == 42 && factor == 7 && pong[99] == 0);
    REQUIRE(is_in((uintptr_t)filter, "PSRAM") && is_in((uintptr_t)filter_weights, "PSRAM"));
    REQUIRE(is_in((uintptr_t)&filter_gain, "PSRAM") && is_in((uintptr_t)&filter_calls, "PSRAM"));
    REQUIRE(filter(1) == 20 && filter_calls == 1);
}

static void check_tails(void)
{
    const yoke_memory *tight = yoke_memory_find("DTCM0");
    REQUIRE(tight->end - tight->start == 0x20000 && tight->board_address == 0x1FFC0000);
    REQUIRE(tight->free_start == tight->start + sizeof ping);
    REQUIRE(tight->free_start == segment_end && tight->free_end == segment_max);
    const yoke_memory *sram = yoke_memory_find("SRAM");
    REQUIRE(sram->board_address + (uint32_t)(sram->free_start - sram->start) == 0x20040040);
    for (int index = 0; index < YOKE_MEMORIES_MAX; index++) {
        const yoke_memory *memory = yoke_memory_at(index);
        if (memory && memory->holds_data)
            memset(memory->free_start, 0xA5, (size_t)(memory->free_end - memory->free_start));
    }
}

int main(void)
{
    check_tails();
    check_sections();
    void *block = malloc(100);
    REQUIRE(block && !yoke_memory_of(block) && (uintptr_t)block == (uint32_t)(uintptr_t)block);
    free(block);
    for (int round = 0; round < 2; round++) {
        REQUIRE(yoke_attach() == YOKE_OK);
        yoke_region_info region;
        REQUIRE(yoke_region_describe(1, &region) == YOKE_OK && is_in((uintptr_t)region.base, "PSRAM"));
        printf("ping at %lx, region at %lx\n", (unsigned long)ping, (unsigned long)region.base);
        yoke_detach();
    }
    return 0;
}
