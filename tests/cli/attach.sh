#!/bin/bash
# Host programs that find or start their supervisor, and when they count as having left.
# shellcheck disable=SC2016 # the cores expand their own variables
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

expect 9 'yoke.yaml: No such file' ./actor attach
system 'name: HOST, programme: x'
expect 9 'yoke.yaml:2' ./actor attach
system 'name: HOST' 'name: DSP, program: actor, args: [attach, create, dsp, await, never]'
expect 0 'I am HOST' ./actor attach self
expect 0 'I am DSP' env YOKE_CORE=DSP ./actor attach self
expect 9 "no core 'ARM'" env YOKE_CORE=ARM ./actor attach
eventually is_down

# The library's own install comes before PATH.
printf '#include <yoke/yoke.h>\nint main(void) { return yoke_attach() < 0; }\n' >host.c
yoke cc host.c -o own
gcc host.c -I"$build/include" "$build/lib/libyoke.a" -pthread -o plain
expect 0 '' env PATH=/absent ./own
eventually is_down
expect 1 'on PATH' env PATH=/absent ./plain
expect 0 '' ./plain

# The supervisor keeps no descriptor of its founder's, or this would wait; a loaded core keeps it alive.
expect 0 '' sh -c './actor attach start DSP open dsp 7>&1'
holds '.cores[1].state == "running"'
yoke stop DSP
eventually is_down

# Hosts that come and go at once race with supervisors that start and end.
racers=()
for racer in 1 2 3 4; do
    (for _ in {1..25}; do ./actor attach create "q$racer" detach attach describe; done) &
    racers+=($!)
done
for racer in "${racers[@]}"; do ends_with 0 "$racer"; done
for _ in {1..10}; do
    ./actor attach
    yoke up
    yoke down
done

system 'name: HOST'
yoke up
./actor attach create q exec ./actor attach create q
./actor attach create q exec ./actor touch replaced await go &
eventually test -e replaced
eventually holds '.queues == []'
touch go
wait

# A member that closed its socket can still touch the memory.
./actor attach create q close touch closed await end &
eventually test -e closed
holds '(.queues | length) == 1'
touch end
wait
eventually holds '.queues == []'

# When the supervisor dies its members get errors, even if a successor has its address.
./actor attach touch attached await succeeded describe 2>errors &
eventually test -e attached
supervisor=$(yoke status --json | jq .supervisor)
kill -KILL "$supervisor"
eventually gone "$supervisor"
yoke up
touch succeeded
ends_with 9 $!
grep -q supervisor errors
