#!/bin/bash
# yoke up and the commands for a running system.
# shellcheck disable=SC2016 # the cores expand their own variables
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

expect 1 'yoke.yaml: No such file' yoke status
expect 1 'yoke.yaml: No such file' yoke down
system 'name: HOST' 'name: DSP, program: absent'
expect 1 'yoke.yaml:3: core DSP' yoke up
expect 1 'not running' yoke status
expect 0 '' yoke down

cp actor dsp
system 'name: HOST' 'name: DSP, program: dsp, args: [attach, create, "q\e[2J", say, hello, await, never]' \
    'name: LOUD, program: /usr/bin/seq, args: [100000]' 'name: BAD, program: actor, args: [exit, 3]'
expect 0 '' yoke up
expect 1 'already running' yoke up
eventually holds '[.cores[].state] == ["offline", "running", "exited", "failed"] and (.queues | length) == 1'
holds '.cores[3] | .exit_status == 3 and .cause == "exited with status 3"'
expect 0 '"q\u001B[2J"' yoke status
expect 0 'yoke: core BAD exited with status 3' yoke log BAD

# The log is bounded, and one loud core does not push out the others.
eventually sh -c 'yoke log | grep -Fx "[DSP] hello"'
yoke log LOUD >out 2>errors
grep -q 'no longer kept' errors
cmp out <(seq "$(head -n 1 out)" 100000)
(($(wc -c <out) < 256 * 1024)) || fail 'the log is not bounded'

yoke log DSP --follow >followed &
follower=$!
eventually grep hello followed
expect 1 "did you mean 'DSP'" yoke stop DPS
expect 2 'which core' yoke stop
expect 1 'running already' yoke start DSP
expect 1 'no `program`' yoke start HOST
expect 0 '' yoke restart DSP
eventually sh -c '[ "$(grep -c hello followed)" = 2 ]'
mv dsp moved
expect 1 'No such file' yoke restart DSP
mv moved dsp
holds '.cores[1] | .state == "running" and .boots == 2'
expect 0 '' yoke stop DSP
holds '.cores[1].state == "offline" and .queues == []'
expect 0 '' yoke stop DSP
expect 0 '' yoke start DSP

# A copy in another folder is another system; another path to the file is not.
mkdir copy
cp yoke.yaml copy
ln -s ../yoke.yaml copy/link.yaml
expect 1 'not running' yoke status -f copy/yoke.yaml
expect 0 'running' yoke status -f copy/link.yaml

mapfile -t processes < <(yoke status --json | jq '.supervisor, .cores[1].process')
rm yoke.yaml
expect 0 '' yoke down
gone "${processes[@]}" || fail 'processes outlived yoke down'
ends_with 0 $follower

# A follower gets the last lines, however quickly the system ends after them.
system 'name: DSP, program: last'
program last 'echo first; ./actor await end; seq 1000'
yoke run >/dev/null &
eventually yoke status
yoke log DSP --follow >followed &
eventually grep first followed
touch end
wait
cmp followed <(echo first && seq 1000)

# Restarting HOST does not end yoke run.
system 'name: HOST, program: actor, args: [await, go]'
yoke run &
eventually yoke restart HOST
holds '.cores[0].boots == 2'
touch go
ends_with 0 $!
