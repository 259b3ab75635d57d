#!/bin/bash
# troubles.sh TARGET: `yoke status` names each mistake that can be made with a DPU counter.
# shellcheck source=tests/counters/common.sh
source "$(dirname "$0")/common.sh"

sort >expected <<'END'
nothing_wrong: null
not_enabled: not enabled
task_mismatch: task ID mismatch
no_start: start event never came
wrong_event: wrong event: no such code
expired: one-shot expired
event_absent: event absent in the region
stopped_by_another: stopped by another source
not_routed: one-shot expired; interrupt not routed
no_handler: one-shot expired; EPIC not set up
zero_not_reached: threshold never reached
flag_not_cleared: one-shot expired; flag cleared too late
wrapped: unhandled wrap
accumulated: regions accumulated
read_while_running: read while running
END

build dpu_troubles.c --api dpu
{
    echo "cores:"
    sed -E "s|([^:]*):.*|  - {name: \1, target: $target, program: ./program, args: [\1]}|" expected
} >yoke.yaml
trap 'yoke down >/dev/null 2>&1; rm -rf "$scratch"' EXIT
expect 0 yoke up
until expect 0 yoke status --json && jq -e '.names == (.cores | length)' out >/dev/null; do
    jq -e 'all(.cores[]; .state == "running")' out >/dev/null || fail "$(yoke log)"
    sleep 0.1
done
jq -r '.counters[] | select(.name == "A0") | "\(.core): \(.cause)"' out | sort | diff expected -
expect 0 yoke status
grep -qE 'stopped_by_another +A0 +data misses +modelled +stopped by watch 3 +stopped by another source' out ||
    fail "the table lacks a row"
