#!/bin/bash
# Under the cache checker, correct programs get no report, and an omitted call gets one with both lines.
# shellcheck source=tests/ameba/common.sh
source "$(dirname "$0")/common.sh"

is_clean() {
    expect 0 yoke run --check-caches
    holds out "$1"
    equals err </dev/null
}

# reports OMISSION TEXT COMMENT...: the report names the lines of caches.c that have those comments.
reports() {
    with "$1"
    fails "$2" yoke run --check-caches
    for comment in "${@:3}"; do
        holds err "caches.c:$(grep -nF "/* $comment */" "$sources/caches.c" | cut -d: -f1)"
    done
}

board
build ../../examples/ameba/example_idma.c --instrument
is_clean energy
build heaps.c --instrument
is_clean DTCM0
build kernel.c --instrument
is_clean "the last task"
build caches.c --instrument
is_clean passed

reports writeback "never written back" "the store" "the hand-over"
reports invalidate "stale" "the load" "the way back"
reports wait "DMA owns" "the early store" "the hand-over"

with board
build idma.c --instrument
is_clean passed

# An ordinary variable is checked once its file is placed in PSRAM.
cat >plain.c <<'END'
#include <ameba_soc.h>
#include <xtensa/idma.h>
IDMA_BUFFER_DEFINE(ring, 1, IDMA_1D_DESC);
__attribute__((section(".dram0.bss"))) char near;
char far;
void app_example(void)
{
    far = 7;
    idma_init(0, MAX_BLOCK_16, 16, TICK_CYCLES_1, 0, NULL);
    idma_init_loop(ring, IDMA_1D_DESC, 1, NULL, NULL);
    idma_copy_desc(&near, &far, 1, 0);
    idma_hw_wait_all();
}
END
board
sed -i 's|}$|, place: [{file: plain.c, memory: PSRAM, only: data}]}|' yoke.yaml
expect 0 yoke cc --core DSP --api ameba --instrument plain.c -o dsp
fails "before hand-over to DMA, at PSRAM" yoke run --check-caches
holds err plain.c:8
