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
saw 'Breakpoint [0-9], main '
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

# A fault or an abort stops in the debugger, with the program's frames, and then ends the core as usual.
echo '#include <stdlib.h>
void act(int *place, char **mode) { if (*mode) abort(); *place = 1; }
int main(int argc, char **argv) { act((int *)0xD0000000, argv + 1); return argc; }' >faulty.c
yoke cc --target "$target" -g faulty.c -o faulty
cp yoke.yaml pair.yaml
for mode in '' abort; do
    system "name: DSP, target: $target, program: ./faulty, args: [$mode]"
    begin
    debug continue backtrace 'frame function act' 'print place' continue
    saw '^[$]1 = .*0xd0000000$'
    saw '^#[0-9] .* main .*faulty.c:3'
    ! wait $run || fail "the run did not fail"
    grep -q 'core DSP ' <(grep -v 'waits for' remarks) || fail "the end was not reported"
done
mv pair.yaml yoke.yaml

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
