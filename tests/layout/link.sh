#!/bin/bash
# Linking into memories with `yoke cc --core`, and refusing stale images.
sources=$(cd "$(dirname "$0")/link" && pwd)
# shellcheck source=../toolchain/common.sh
. "$(dirname "$0")/../toolchain/common.sh"
mkdir "odd 'folder"
cp "$sources"/*.c main.c "odd 'folder"
cd "odd 'folder"

# describe TARGET [MORE KEYS OF THE CORE]
describe() {
    cat >yoke.yaml <<END
board: ameba-lite
cores:
  - {name: DSP, target: $1, program: dsp, place: [{file: filter.c, memory: PSRAM}]${2:+, $2}}
regions:
  - {name: SR0, size: 1M}
  - {name: FRAMES, size: 64K, memory: PSRAM}
END
}

# refuses TEXT DEFINITION: a program that keeps `kept`, as defined, does not link.
refuses() {
    echo "$2" >extra.c
    expect 1 "$1" yoke cc --core DSP main.c extra.c -Wl,-u,kept -o refused
}

for target in native "$@"; do
    describe "$target"
    seen='ping at '
    [[ $target != native ]] || seen='ping at 1ffc0000, region at 60ff0000'
    expect 0 '' yoke cc --core DSP -O2 -Wall -Wextra placed.c filter.c -o dsp
    expect 0 "$seen" timeout 60 yoke run
    expect 0 '' yoke cc --core DSP -c placed.c filter.c
    expect 0 '' yoke cc --core DSP placed.o filter.o -o dsp
    expect 0 "$seen" timeout 60 yoke run
    expect 1 'use -o filter.c.o' yoke cc --core DSP -c filter.c -o other.o
    cp "$build/tests/layout/placed-$target" dsp # from yoke_program()
    expect 0 "$seen" timeout 60 yoke run

    echo '__attribute__((section(".dram0.data"))) char kept[128 * 1024] = {1};' >full.c
    expect 0 '' yoke cc --core DSP main.c full.c -Wl,-u,kept -o full
    cp full dsp
    expect 0 'timeout: ' timeout 60 yoke run
    refuses 'DTCM0 overflows' '__attribute__((section(".dram0.data"))) char kept[128 * 1024 + 1] = {1};'
    refuses 'DTCM0 holds no code' '__attribute__((section(".dram0.text"))) void kept(void) {}'
    refuses 'FLASH holds no variables' '__attribute__((section(".flash.data"))) int kept = 1;'

    expect 0 ok yoke check dsp
    echo 'settings: {CONFIG_PSRAM_KM4_IMG2_KB: 2048}' >>yoke.yaml
    expect 1 'CONFIG_PSRAM_KM4_IMG2_KB was 1536 and is now 2048' yoke check
    expect 1 'slice of PSRAM was 0x60300000 and is now 0x60380000; rebuild it' timeout 60 yoke run
    expect 0 '' yoke cc --core DSP placed.o filter.o -o dsp
    expect 0 ok yoke check
    expect 1 'full is stale for core DSP' yoke check full

    describe "$target" 'abi: window'
    refuses 'SRAM holds no code under this ABI' '__attribute__((section(".sram_dsp.text"))) void kept(void) {}'
    echo "cores: [{name: DSP, target: $target, program: dsp}]" >yoke.yaml
    expect 1 'and is now absent' yoke check
done

describe native
expect 0 '' yoke cc --core DSP --instrument placed.c filter.c -o dsp
expect 0 'region at 60ff0000' timeout 60 yoke run --check-caches

# Memories where a program would be, where Linux maps nothing, above 2 GiB, and in an emulator's own RAM.
cat >anywhere.c <<'END'
#include <stdio.h>
#include <yoke/memory.h>
__attribute__((section(SECTION ".data"))) int value = 41;
__attribute__((section(SECTION ".text"))) int next(void) { return ++value; }
int main(void)
{
    const yoke_memory *memory = yoke_memory_of(&value);
    memory->free_end[-1] = 1;
    printf("%d at %lx\n", next(), (unsigned long)memory->start);
}
END

# runs_at TARGET SECTION ADDRESS KEY: the key gives the system its memories.
runs_at() {
    printf 'cores: [{name: CORE0, target: %s, program: anywhere}]\n%s\n' "$1" "$4" >yoke.yaml
    expect 0 '' yoke cc --core CORE0 -DSECTION="\"$2\"" anywhere.c -o anywhere
    expect 0 "42 at $3" timeout 60 yoke run
}

runs_at native .l2sram 800000 'board: c6678'
runs_at native .itcm '' 'memories: [{name: ITCM, address: 0, size: 64K}]'
runs_at native .ddr c0000000 'memories: [{name: DDR, address: 0xC0000000, size: 256M}]'
[[ " $* " != *' rv32 '* ]] || runs_at rv32 .dram 85c00000 'board: riscv-virt'
[[ " $* " != *' m33 '* ]] || runs_at m33 .ssram3 38200000 'board: mps2-an521'
