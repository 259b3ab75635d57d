#!/bin/bash
# The same commands for a core of each target.
# shellcheck disable=SC2016 # the cores expand their own variables
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

for target in native "$@"; do
    talker=$build/bin/cli-talker-$target
    yoke exec "$talker" 5000 0 >out 2>errors
    cmp out <(seq 5000)
    cmp errors <(echo 'done')
    expect 3 'done' yoke exec "$talker" 0 3

    system "name: DSP, target: $target, program: $talker, args: [5000, 3]"
    yoke run >out 2>errors &
    ends_with 1 $!
    cmp out <({ seq 5000 && echo 'done'; } | sed 's/^/[DSP] /')
    grep -q 'core DSP exited with status 3' errors

    system 'name: HOST, program: actor, args: [attach, open, DSP]' \
        "name: DSP, target: $target, program: $talker, args: [0, -1]"
    yoke run >/dev/null
    yoke run -- await never >/dev/null &
    eventually holds '(.queues | length) == 1'
    process=$(yoke status --json | jq '.cores[1].process')
    kill -KILL $!
    ends_with 137 $!
    eventually gone "$process"

    yoke up
    ./actor attach open DSP
    yoke restart DSP
    ./actor attach open DSP
    yoke stop DSP
    holds '.cores[1].boots == 2 and .cores[1].state == "offline" and .queues == []'
    yoke down

    [[ $target != native ]] || continue
    expect 9 "its target is $target" env YOKE_CORE=DSP ./actor attach
    system "name: DSP, program: $talker"
    expect 1 "the image is for $target" yoke run
done
