#!/bin/bash
# Under the cache checker, correct programs get no report, and an omitted call gets one with both lines.
# shellcheck source=tests/ameba/common.sh
source "$(dirname "$0")/common.sh"

is_clean() {
    expect 0 yoke run --check-caches
    holds out "$1"
    equals err </dev/null
}

# reports OMISSION TEXT COMMENT...: the report names the lines of $subject that have those comments.
reports() {
    with "$1"
    fails "$2" yoke run --check-caches
    for comment in "${@:3}"; do
        holds err "$subject:$(grep -nF "/* $comment */" "$sources/$subject" | cut -d: -f1)"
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
subject=caches.c
is_clean passed

reports writeback "never written back" "the store" "the hand-over"
reports invalidate "stale" "the load" "the way back"
reports wait "DMA owns" "the early store" "the hand-over"

with board
build idma.c --instrument
is_clean passed

# Ordinary variables, blocks and stacks lie in PSRAM, which is cached.
build ordinary.c --instrument
subject=ordinary.c
for place in static small large stack task; do
    for form in exact cut all early native; do
        with "$place, $form"
        is_clean passed
    done
    reports "$place, no-writeback" "never written back" "the store" "the hand-over"
    reports "$place, no-invalidate" "stale" "the load" "the way back"
    reports "$place, peek" "stale" "the load" "the way back"
done
reports "static, wrong-call" "drops dirty data" "the store" "the wrong call"
reports "small, wrong-call" "never written back" "the store" "the hand-over"
reports "static, cleared" "never written back" "the clearing" "the way back"
reports "large, cleared" "never written back" "the clearing" "the way back"

# A file that is placed in PSRAM has the whole model.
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
