#!/bin/bash
# The watchdog catches cores that hang, and leaves alone those that wait or work.
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

system "$DSP, watchdog: 5"
expect 1 "such as 500ms" yoke check

cores=()
for action in nap wait_in_vain wait_briefly compute pass_messages pass_bytes pass_frames; do
    cores+=("name: $action, $subject, args: [$action], watchdog: 1s")
done
[[ $target != native ]] || cores+=("$DSP, args: [poll_descriptor], watchdog: 1s")
system "${cores[@]}"
yoke run >/dev/null

system "name: OUT, $subject, args: [stay_out], watchdog: 100ms" "$DSP, watchdog: 500ms, restart: on-failure" \
    "name: SPIN, $subject, args: [spin], watchdog: 500ms" \
    "name: STUCK, $subject, args: [stick_in_callback], watchdog: 500ms"
yoke up
eventually holds '.cores[1].attach == "done"'
stopped=$(yoke status --json | jq '.cores[1].process')
kill -STOP "$stopped"
eventually holds '.failures | length == 4'
expect 0 "core OUT hung (it did not attach" yoke log
expect 0 "core DSP hung (no sign of life within its watchdog's 500 ms) in " yoke log
expect 0 "$(place spin)" yoke log SPIN
expect 0 "$(place spin)" yoke log STUCK
gone "$stopped" # so no SIGCONT can bring it back beside its replacement
eventually holds '.cores[1] | .boots == 2 and .attach == "done"'
yoke down

if [[ $target == native ]]; then
    system "$DSP, args: [deadlock], watchdog: 200ms"
    expect 1 "$(place deadlock)" yoke run
fi
