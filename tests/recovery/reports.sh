#!/bin/bash
# A failure's report has the core, the cause, the place and the last lines.
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

# fails ACTION TEXT
fails() {
    system "$DSP, args: [$1]"
    expect 1 "$2" yoke run
}

fails crash "$(place crash)"
fails crash "yoke:   | about to crash"
for action in give_up crash_in_libc crash_deep_in_libc crash_in_yoke fail_assertion; do
    fails $action "$(place $action)"
done
if [[ $target == native ]]; then
    fails crash_in_libc "core DSP was killed by signal 11 (Segmentation fault) $(place crash_in_libc)"
    fails crash_on_thread "$(place crash)"
    fails overflow "in overflow at"
    fails handle_own_crash "core DSP exited with status 7"
fi

system "$DSP, args: [crash], restart: on-failure"
yoke up
eventually holds '.cores[0].boots > 2'
holds '.failures[0] | .core == "DSP" and .function == "crash" and .line > 0'
holds '.last_lines == [{core: "DSP", text: "about to crash"}]'
yoke down

# Files that are deleted under a running system take nothing with them but the next boot.
system "name: HOST" "$DSP" "name: OUT, $subject, args: [stay_out]"
yoke up
eventually holds '.waits == [{member: 1, core: "DSP", for: "queues", name: "subject"}]'
holds '[.cores[].attach] == ["", "done", "not begun"]'
mv subject elsewhere
expect 1 subject yoke restart DSP
holds '.cores[1].state == "running"'
mv elsewhere subject
mv yoke.yaml elsewhere
yoke restart DSP
eventually holds '.cores[1] | .boots == 2 and .attach == "done"'
yoke down
mv elsewhere yoke.yaml
