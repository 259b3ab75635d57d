/* Tier heaps, double buffering and --timing, in memories with the bandwidths of ameba-lite. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "bench/contenders/member.h"
#include "bench/machine.h"
#include "bench/sharing.h"
#include "memory/timing_wire.h"
#include "port/linux/protocol.h"

enum {
    ARRAY_BYTES = 16 << 20,
    SAMPLES = 200000
};

static _Alignas(4096) char near[2 << 20], sram[ARRAY_BYTES], psram[ARRAY_BYTES];

#define MEMORY(number, bytes, bandwidth)                                                           \
    {                                                                                              \
        .name = #bytes, .index = (number), .start = (bytes), .end = (bytes) + sizeof(bytes),       \
        .free_start = (bytes), .free_end = (bytes) + sizeof(bytes), .read_bandwidth = (bandwidth), \
        .shared = true, .holds_data = true                                                         \
    }
static const yoke_memory memories[] = {MEMORY(0, near, 0), MEMORY(1, sram, 1899), MEMORY(2, psram, 430)};
const struct yoke_memory_table yoke_memory_table = {.memories = memories, .count = 3};

/* Heaps */

static void *tier_allocate(size_t size)
{
    return yoke_tier_alloc(&memories[1], size);
}

static void tier_release(void *block)
{
    member_check(yoke_tier_free(block), "free");
}

static int ascending(const void *one, const void *other)
{
    return (*(const uint64_t *)one > *(const uint64_t *)other) -
           (*(const uint64_t *)one < *(const uint64_t *)other);
}

/* The figure includes one reading of the clock. */
static double measure_tail(struct bench_side *side)
{
    static uint64_t times[SAMPLES];
    memset(times, 0, sizeof times);
    side->row->run(side, SAMPLES, NULL);
    uint64_t start = bench_now(), first = bench_ticks(), last = first;
    for (size_t sample = 0; sample < SAMPLES; sample++) {
        side->row->run(side, 1, NULL);
        uint64_t now = bench_ticks();
        times[sample] = now - last;
        last = now;
    }
    double tick = (double)(bench_now() - start) / (double)(last - first);
    qsort(times, SAMPLES, sizeof *times, ascending);
    uint64_t tail = times[SAMPLES - SAMPLES / 1000];
    return (double)tail * tick;
}

#define HEAP_ROWS(name, text, allocate, release)                                                     \
    static void run_##name(struct bench_side *side, uint64_t count, uint64_t *stamps)                \
    {                                                                                                \
        (void)side;                                                                                  \
        (void)stamps;                                                                                \
        sharing_churn(count, allocate, release);                                                     \
    }                                                                                                \
    BENCH_ROW(.scenario = "tier-heap", .contender = #name, .description = (text), .run = run_##name) \
    BENCH_ROW(.scenario = "tier-tail", .contender = #name, .description = (text), .run = run_##name)

BENCH_SCENARIO(.name = "tier-heap", .title = "Free and allocate in a tier heap, mixed sizes", .unit = "ns",
               .order = 400, .sides = 1, .targets = {{BENCH_AT_MOST, "yoke", "glibc", 1.0}})
BENCH_SCENARIO(.name = "tier-tail", .title = "The same, at the 99.9th percentile", .unit = "ns", .order = 401,
               .sides = 1, .measure = measure_tail, .targets = {{BENCH_AT_MOST, "yoke", "glibc", 0.5}})
HEAP_ROWS(yoke, "all checks on", tier_allocate, tier_release)
HEAP_ROWS(glibc, "malloc and free", malloc, free)

/* DMA */

static yoke_dma *dma;
static size_t block_bytes;
static char *array;
static uint64_t compute_time;

/* The table that `yoke run --timing` would make, which the sides inherit. */
static int timing_file;

static void start_timing(void)
{
    struct yoke_wire_header header = {
        .layout = {.magic = YOKE_WIRE_MAGIC, .size = sizeof header + sizeof(struct yoke_wire_timing)},
        .timing = sizeof header};
    timing_file = (int)bench_system(memfd_create("timing", 0), "make a file");
    bench_system(ftruncate(timing_file, header.layout.size), "size a file");
    bench_system(write(timing_file, &header, sizeof header), "write a file");
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", timing_file);
    setenv(YOKE_TIMING_VARIABLE, path, true);
}

static void stop_timing(void)
{
    unsetenv(YOKE_TIMING_VARIABLE);
    close(timing_file);
}

static void open_dma(struct bench_side *side)
{
    static yoke_dma_slot ring[2];
    array = strstr(side->row->contender, "psram") ? psram : sram;
    block_bytes = side->scenario->size;
    memset(array, 1, ARRAY_BYTES);
    member_check(yoke_dma_open(&(yoke_dma_config){.ring = ring, .ring_slots = 2}, &dma), "open a channel");
}

/* Reads every cache line of the block, and then computes on until its time is up. */
static int compute(void *block, size_t size, size_t offset, void *unused)
{
    (void)unused;
    uint64_t end = bench_now() + compute_time, sum = 0;
    for (size_t at = 0; at < size; at += 64)
        sum += ((const uint8_t *)block)[at];
    if (sum != size / 64)
        bench_fail("the block at %zu is wrong", offset);
    while (bench_now() < end)
        continue;
    return 0;
}

static int fetch(size_t offset)
{
    yoke_dma_copy copy = {.to = near, .from = array + offset % ARRAY_BYTES, .size = block_bytes};
    return yoke_dma_push(dma, &copy, NULL, YOKE_FOREVER);
}

static void copy_by_dma(size_t offset)
{
    member_check(yoke_dma_wait(dma, fetch(offset), YOKE_FOREVER), "copy");
}

static void run_serial(struct bench_side *side, uint64_t count, uint64_t *stamps)
{
    (void)stamps;
    bool by_dma = strcmp(side->row->contender, "memcpy") != 0;
    for (size_t offset = 0; count--; offset += block_bytes) {
        if (by_dma)
            copy_by_dma(offset);
        else
            memcpy(near, array + offset, block_bytes);
        compute(near, block_bytes, offset, NULL);
    }
}

static void run_double(struct bench_side *side, uint64_t count, uint64_t *stamps)
{
    (void)side;
    (void)stamps;
    yoke_dma_stream stream = {.from = array,
                              .size = count * block_bytes,
                              .buffers = {near, near + block_bytes},
                              .block = block_bytes,
                              .process = compute};
    member_check(yoke_dma_run_stream(dma, &stream, YOKE_FOREVER), "stream");
}

static double measure_blocks(struct bench_side *side)
{
    uint64_t count = ARRAY_BYTES / block_bytes, start = 0;
    /* A copy is slower into a buffer that has been read, so it is timed within the serial loop. */
    for (int pass = 0; pass < 3; pass++) {
        uint64_t copying = 0;
        for (size_t offset = 0; offset < ARRAY_BYTES; offset += block_bytes) {
            start = bench_now();
            copy_by_dma(offset);
            copying += bench_now() - start;
            compute(near, block_bytes, offset, NULL);
        }
        compute_time = copying / count;
    }
    for (int pass = 0; pass < 3; pass++) {
        start = bench_now();
        side->row->run(side, count, NULL);
    }
    return (double)(bench_now() - start) / (double)count;
}

#define BUFFER_SCENARIO(name_, text, bytes, position, also, ...)                                          \
    BENCH_SCENARIO(.name = (name_), .title = "Copy and compute, equally long: " text,                     \
                   .unit = "ns per block", .order = (position), .sides = 1, .size = (bytes),              \
                   .measure = measure_blocks, .targets = {{BENCH_FASTER, "double", "serial", 1.7}, also}) \
    BENCH_ROW(.scenario = (name_), .contender = "double", .description = "yoke_dma_run_stream()",         \
              .open = open_dma, .run = run_double, __VA_ARGS__)                                           \
    BENCH_ROW(.scenario = (name_), .contender = "serial", .description = "one buffer", .open = open_dma,  \
              .run = run_serial, __VA_ARGS__)
#define TIMED .prepare = start_timing, .release = stop_timing
/* Without a model, a program that has no DMA would not wait for a thread's copy but make its own. */
#define AGAINST_MEMCPY                        \
    {                                         \
        BENCH_FASTER, "double", "memcpy", 1.7 \
    }

BUFFER_SCENARIO("double-64k", "64 KiB", 64 << 10, 410, AGAINST_MEMCPY, .prepare = NULL)
BUFFER_SCENARIO("double-1m", "1 MiB", 1 << 20, 411, AGAINST_MEMCPY, .prepare = NULL)
BENCH_ROW(.scenario = "double-64k", .contender = "memcpy", .description = "serial, with no DMA",
          .open = open_dma, .run = run_serial)
BENCH_ROW(.scenario = "double-1m", .contender = "memcpy", .description = "serial, with no DMA",
          .open = open_dma, .run = run_serial)
BUFFER_SCENARIO("double-timed", "64 KiB under --timing", 64 << 10, 412, {0}, TIMED)

static void run_copies(struct bench_side *side, uint64_t count, uint64_t *stamps)
{
    (void)side;
    (void)stamps;
    for (size_t offset = 0; count--; offset += block_bytes)
        copy_by_dma(offset);
}

static double measure_error(struct bench_side *side)
{
    const uint64_t count = 64;
    side->row->run(side, 4, NULL);
    bench_barrier(side);
    uint64_t start = bench_now();
    side->row->run(side, count, NULL);
    double rate = 1000.0 * (double)(count * block_bytes) / (double)(bench_now() - start);
    double ratio = rate * side->scenario->sides / yoke_memory_of(array)->read_bandwidth;
    return 100 * (ratio > 1 ? ratio - 1 : 1 - ratio);
}

#define TIMING_SCENARIO(name_, text, cores, position)                                                  \
    BENCH_SCENARIO(.name = (name_), .title = "--timing, 64 KiB at a time: " text, .unit = "% off",     \
                   .order = (position), .sides = (cores), .size = 64 << 10, .measure = measure_error,  \
                   .targets = {{BENCH_ABSOLUTE, "sram", NULL, 5}, {BENCH_ABSOLUTE, "psram", NULL, 5}}) \
    BENCH_ROW(.scenario = (name_), .contender = "sram", .description = "1899 MB/s", .open = open_dma,  \
              .run = run_copies, TIMED)                                                                \
    BENCH_ROW(.scenario = (name_), .contender = "psram", .description = "430 MB/s", .open = open_dma,  \
              .run = run_copies, TIMED)

TIMING_SCENARIO("timing", "one core", 1, 420)
TIMING_SCENARIO("timing-shared", "two cores, half each", 2, 421)
