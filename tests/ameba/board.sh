#!/bin/bash
# Programs built as users build them, for the DSP of ameba-lite.
# shellcheck source=tests/ameba/common.sh
source "$(dirname "$0")/common.sh"

board
build heaps.c
expect 0 yoke run
for memory in DTCM0 DTCM1 SRAM; do
    holds out $memory
done
with interrupt
fails "rtos_heap_types_malloc: the heaps cannot be used in an interrupt" yoke run
with twice
fails "rtos_heap_types_free: the block is free already" yoke run

with board
build idma.c
expect 0 yoke run
holds out passed

board
build channels.c
expect 0 yoke run
holds out abcdefg
build caches.c
expect 0 yoke run
holds out passed

echo CONFIG_DSP_EN=y$'\n'CONFIG_DSP_RUN_IN_SRAM=y >config
board
echo "kconfig: config" >>yoke.yaml
with alias
build heaps.c
fails "SRAM, which is the default heap, is exhausted" yoke run

# The example, by the commands at the top of its yoke.yaml, and then without its memories.
cp "$sources"/../../examples/ameba/{example_idma.c,yoke.yaml} .
sed -i "s/target: native,/target: $target,/" yoke.yaml
expect 0 bash -ec "$(sed -n 's/^#   yoke /yoke /p' yoke.yaml)"
holds out "energy $(awk 'BEGIN { for (i = 0; i < 12 * 16384; i++) sum += (i % 201 - 100) ^ 2; printf "%d", sum }') in"
rm yoke.yaml
expect 0 yoke cc --target "$target" --api ameba example_idma.c -o dsp
fails "has no memory SRAM; put 'board: ameba-lite' in yoke.yaml" yoke exec ./dsp
