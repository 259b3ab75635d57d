#!/bin/bash
# gdb.sh BUILD TARGET: `yoke run --gdb` with a real debugger.
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
mv dsp "it's dsp"
system 'name: HOST, program: ./host, args: [ping, 3]' "name: DSP, target: $target, program: ./it's dsp, watchdog: 50ms"

begin() {
    rm -f remarks
    yoke run --gdb "${1:-DSP}" >output 2>remarks &
    run=$!
    eventually grep -q 'waits for a debugger' remarks
    command=$(sed -n 's/.*waits for a debugger: //p' remarks)
    socket=$(grep -o "/tmp/yoke-gdb-[^']*" remarks)
}

# debug COMMAND...: runs what Yoke printed, with these commands.
debug() {
    printf '%s\n' "$@" >commands
    timeout 40 sh -c "$command -nx -batch -x commands" >session 2>&1 || fail "gdb failed: $(cat session)"
}

saw() {
    grep -q "$1" session || fail "gdb did not say '$1': $(cat session)"
}

# It waits from its first instruction, and for far longer than the watchdog allows. A change takes effect.
begin
[[ $(stat -c %a "$(dirname "$socket")") == 700 && -S $socket ]] || fail "the socket is not private"
debug 'break main' continue 'break answer' continue continue 'shell sleep 0.5' 'print answered' \
    'set var answered = 100' backtrace delete continue
saw 'Breakpoint 1, main '
saw '^[$]1 = 1$'
saw '^#0  answer .*subject.c'
saw 'exited normally'
! grep 'received signal' session || fail "the debugger saw a signal of ours"
ends_with 0 $run
grep -qxF '[DSP] answered 102' output
[[ ! -e $(dirname "$socket") ]] || fail "the socket was left behind"

# A debugger may leave, and another come.
sed -i 's/ping, 3/ping, 0, 1/' yoke.yaml
begin
debug 'break answer' continue detach
debug 'break answer' continue 'print answered > 0' "shell gdb -nx -batch -ex 'target remote $socket'" delete detach
saw '^[$]1 = 1$'
eventually grep -q 'core DSP has one already' remarks
holds '.cores[1] | .state == "running" and .boots == 1'

# The system can end while the core is stopped in the debugger.
debug 'shell yoke down'
ends_with 143 $run

begin
yoke down
ends_with 143 $run

expect 1 "no core 'DPS'" yoke run --gdb DPS
if [[ $target == native ]]; then
    expect 1 'install the package gdbserver' env PATH="$build/bin" yoke run --gdb DSP
    sed -i 's/ping, 0, 1/ping, 2/' yoke.yaml
    begin HOST
    debug 'break send_order' continue backtrace delete continue
    saw 'main .*subject.c'
    ends_with 0 $run
    grep -qxF '[DSP] answered 2' output
fi
