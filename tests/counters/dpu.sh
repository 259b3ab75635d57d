#!/bin/bash
# dpu.sh TARGET
# shellcheck source=tests/counters/common.sh
source "$(dirname "$0")/common.sh"

build dpu.c --api dpu
for case in worked_example triads_and_single_counters a_handler_reloads both_ids_filter \
    channels_start_stop_and_interrupt the_trace_buffer_fills the_instructions_keep_the_registers; do
    expect 0 yoke exec ./program $case
done
expect 133 yoke exec ./program debug_request
expect 1 yoke exec ./program read_without_source
holds err "DPU: A1: no source here has its event"

[ "$target" = native ] || exit 0
# Without the model there are no figures for a cache, and so no zeros either.
expect 0 yoke cc --api dpu -O2 -fsanitize=address "$sources/dpu.c" -o program
expect 1 ./program triads_and_single_counters
holds err "DPU: A0: no source here has its event"
