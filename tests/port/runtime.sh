#!/bin/bash
# runtime.sh TARGET BUILD-FOLDER COMPILER: what a firmware program can count on, from arguments to faults.
# shellcheck source=tests/port/common.sh
source "$(dirname "$0")/common.sh"
target=$1
image=$2/port-runtime-$target.elf
compiler=$3

expect 0 yoke exec "$image" echo 'two words' '' 'a,b=c' é
equals out <<<'<two words><><a,b=c><é>'
long=$(printf '%03000d' 0)
expect 0 yoke exec "$image" echo "$long"
equals out <<<"<$long>"
run yoke exec "$image" echo "$long" "$long"
[ "$status" != 0 ] || fail "arguments past the limit were accepted"
holds err 'firmware has room for 3840'

expect 42 yoke exec "$image" leave 42
holds out 'unfinished line'

expect 0 yoke exec "$image" streams
printf 'out \xff\x01\n3.142 1e-09 -1234567890123\n' | equals out
equals err <<<error

before=$(date +%s)
expect 0 yoke exec "$image" library
(($(<out) >= before - 1 && $(<out) <= $(date +%s) + 100)) || fail "time() is not the time of day"

for flood in flood flood_in_lock flood_from_interrupt; do
    expect 0 yoke exec "$image" $flood
    seq 3000 | equals out
done

expect 0 yoke exec "$image" wrap

# faults ACTION STATUS CAUSE: the report has the cause, and a program counter in the action's function.
faults() {
    expect "$2" yoke exec "$image" "$1"
    holds err "$3"
    "${compiler%gcc}addr2line" -f -e "$image" "$(grep -oP '(?<=at pc )\w+' err)" >out
    holds out "$1"
}
faults store_to_null 139 'bad memory access to 0x00000008'
faults store_to_code 139 'bad memory access'
faults load_from_nowhere 139 'bad memory access to 0x70000000'
faults call_null 139 'jump to the bad address 0x00000000'
faults overflow_at_once 139 'stack overflow'
faults bad_instruction 132 'illegal instruction'
faults breakpoint 133 'breakpoint'
faults give_up 134 'aborted'
expect 139 yoke exec "$image" overflow
holds err 'stack overflow'
expect 134 yoke exec "$image" fail_assertion
holds err 'count == 0'
expect 139 yoke exec "$image" scribble_on_console
holds err 'console in shared memory was overwritten'

expect 0 yoke cc --target "$target" -Wl,--defsym=__stack_size=3M "$here/runtime.c" -I"$here/../../src" -o deep.elf
expect 0 yoke exec deep.elf overflow_at_once

cat >objects.cpp <<'END'
#include <stdio.h>
#include <yoke/yoke.h>
struct Noisy {
    const char *name;
    explicit Noisy(const char *text) : name(text) { printf("+%s", name); }
    virtual ~Noisy() { printf("-%s", name); }
    virtual void show() { printf(" %s ", name); }
};
Noisy global("global");
int main() { static Noisy local("local"); local.show(); delete new Noisy("heap"); return !yoke_error_text(0); }
END
expect 0 yoke cc --target "$target" objects.cpp -o objects.elf
expect 0 yoke exec objects.elf
holds out '+global+local local +heap-heap-local-global'

expect 0 yoke cc --target "$target" objects.cpp -Wl,--section-start=.text=0x60000000,--noinhibit-exec -o astray.elf
run yoke exec astray.elf
holds err "outside the core's memory"

tools=$([ "$target" = m33 ] && echo arm-none-eabi || echo riscv64-unknown-elf)
printf '\377\0\0\0' >version
"$tools-strip" objects.elf
"$tools-objcopy" --update-section .yoke.wire=version objects.elf other.elf
expect 1 yoke exec other.elf
holds err 'another wire format (version 255, not'

run env PATH="$scratch" "$(command -v yoke)" exec "$image" echo
[ "$status" != 0 ] || fail "ran without an emulator"
holds err 'install the package qemu-system-'

mkdir failing
for emulator in qemu-system-arm qemu-system-riscv32; do
    printf '#!/bin/sh\necho "qemu: warning: harmless"; echo "qemu: no such machine"\n' >failing/$emulator
    chmod +x failing/$emulator
done
run env PATH="$scratch/failing:$PATH" yoke exec "$image" echo
[ "$status" != 0 ] || fail "an emulator that ran nothing counted as a success"
holds err 'lost its emulator, which exited with status 0: qemu: no such machine'
