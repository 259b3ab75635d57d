/* The Cell example's filter on one context and on eight, from creating them to destroying them. */
#include <stdlib.h>
#include <string.h>

#include "../examples/cell/filter.h"
#include "bench/bench.h"
#include "bench/machine.h"

enum {
    HEIGHT = 16384,
    BYTES = HEIGHT * WIDTH,
    SHADE = 7
};

static unsigned char *source, *result;

static void filter_on(unsigned spes)
{
    if (!filter_image(source, result, HEIGHT, spes))
        bench_fail("the filter has failed");
}

static void on_one(struct bench_side *side, uint64_t count, uint64_t *stamps)
{
    (void)side, (void)count, (void)stamps;
    filter_on(1);
}

static void on_eight(struct bench_side *side, uint64_t count, uint64_t *stamps)
{
    (void)side, (void)count, (void)stamps;
    filter_on(MOST_SPES);
}

/* The filter has no branch on a pixel, so an even image takes as long as any other. */
static double milliseconds(struct bench_side *side)
{
    bench_unpin();
    source = aligned_alloc(WIDTH, BYTES);
    result = aligned_alloc(WIDTH, BYTES);
    bench_system(source && result ? 0 : -1, "allocate an image");
    memset(source, SHADE, BYTES);
    memset(result, SHADE + 1, BYTES);
    uint64_t start = bench_now();
    side->row->run(side, 1, NULL);
    uint64_t took = bench_now() - start;
    if (memcmp(source, result, BYTES) != 0)
        bench_fail("the filter has left out pixels");
    return (double)took / 1e6;
}

BENCH_SCENARIO(.name = "cell-filter", .title = "a median filter over 4096 x 16384 pixels, through libspe2",
               .unit = "ms", .order = 89, .sides = 1, .measure = milliseconds,
               .targets = {{BENCH_FASTER, "eight-contexts", "one-context", 1.7}})

BENCH_ROW("cell-filter", "one-context", "with its creation, and DMA to the host's private memory",
          .run = on_one)
BENCH_ROW("cell-filter", "eight-contexts", "the same, each with an eighth of the rows", .run = on_eight)
