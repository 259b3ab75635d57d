#!/bin/bash
# However yoke run ends, no process stays and the next run works.
# shellcheck disable=SC2016 # the cores expand their own variables
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

program parent 'sleep 1000 & echo $$ $! >>processes; ./actor attach create "$YOKE_CORE" touch "$YOKE_CORE" await never'
system 'name: HOST, program: parent' 'name: DSP, program: parent'

await_cores() {
    eventually test -e HOST -a -e DSP
    mapfile -t processes < <(tr ' ' '\n' <processes && yoke status --json | jq '.members[].process | select(. > 0)')
    rm HOST DSP processes
}

for signal in INT TERM HUP KILL; do
    setsid env --default-signal yoke run &
    job=$!
    await_cores
    kill -s "$signal" $job
    ends_with $((128 + $(kill -l "$signal"))) $job
    [[ $signal == KILL ]] || gone "${processes[@]}" || fail "processes outlived SIG$signal"
    eventually gone "${processes[@]}"
done

# On a terminal HOST reads the keyboard, and Ctrl-C ends all.
program asker 'read -r answer; [ -t 1 ] && echo "$answer" >answer; exec ./parent'
system 'name: HOST, program: asker' 'name: DSP, program: parent'
mkfifo keyboard
SHELL=/bin/sh env --default-signal script -qec 'exec yoke run' /dev/null <keyboard >/dev/null &
job=$!
exec 3>keyboard
echo yes >&3
await_cores
grep -qx yes answer
printf '\3' >&3
ends_with 130 $job
exec 3>&-
gone "${processes[@]}" || fail 'processes outlived Ctrl-C'

# HOST may clean up while the others still run; one that will not end is killed.
program tidy 'trap "./actor attach open q; exit 6" TERM; touch ready; while :; do sleep 0.01; done'
program deaf 'trap "" TERM; touch ready; exec sleep 1000'
for host in tidy:6 deaf:143; do
    system "name: HOST, program: ${host%:*}" 'name: DSP, program: actor, args: [attach, create, q, await, never]'
    rm -f ready
    yoke run &
    eventually test -e ready
    kill $!
    ends_with "${host#*:}" $!
done

# A process that left its core's group ends with the system too.
program escaper 'setsid sh -c "echo \$\$ >escaped; touch ready; exec sleep 1000" & ./actor await ready'
system 'name: DSP, program: escaper'
rm ready
yoke run
gone "$(cat escaped)" || fail 'a daemon outlived the system'
