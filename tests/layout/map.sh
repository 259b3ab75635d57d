#!/bin/bash
# Boards, Kconfig files, `yoke layout`, and vendors' images against the layout.
# shellcheck source=../toolchain/common.sh
. "$(dirname "$0")/../toolchain/common.sh"

# system LINES: writes a system of Ameba's three cores.
system() {
    printf 'board: ameba-lite\ncores: [{name: HOST}, {name: KM4}, {name: KR4}, {name: DSP}]\n%b\n' "$1" >yoke.yaml
}

# slice NAME START END: the table has that row.
slice() {
    yoke layout | grep -qE "^ +[a-z]+ +$1 +$2 $3 " || fail "no $* in: $(yoke layout 2>&1)"
}

system ''
slice KR4 0x60000000 0x60180000
slice KM4 0x60180000 0x60300000
slice DSP 0x60300000 0x61000000
slice IMG1 0x2000A000 0x2000B000

printf '\xef\xbb\xbfCONFIG_DSP_EN=y\r\n# CONFIG_IMG1_SRAM is not set\r\nCONFIG_TRUSTZONE=y\r\nCONFIG_IMG3_PSRAM=y\r\nCONFIG_NAME="a b"\r\n' >.config
system 'kconfig: .config'
slice KR4 0x60010000 0x60190000
slice KM4 0x60190000 0x60300000
slice DSP 0x60300000 0x61000000
echo CONFIG_PSRAM_KM4_IMG2_KB=64 >>.config
expect 1 'leaves KM4 nothing' yoke layout
system 'variant: sram'
slice DSP 0x2003B000 0x20080000
slice KM4 0x60000000 0x61000000
sed -i 's/name: DSP/name: DSP, abi: window/' yoke.yaml
expect 1 "holds no code under its 'abi'" yoke layout
system 'kconfig: absent'
expect 1 'yoke.yaml:3: ' yoke layout
echo 'cores: [{name: HOST}]' >yoke.yaml
expect 1 'has no memories' yoke layout

# The generated files.
system 'name: "a <b> & c é"\nregions: [{name: SR-0, size: 1M, memory: PSRAM}]\nsettings: {DSP_STACK_SIZE: 0xA000}'
sed -i 's/name: DSP/name: DSP, mpu: [{address: 0x40000000, type: non_cacheable, access: rw}]/' yoke.yaml
slice SR-0 0x60F00000 0x61000000
expect 1 'cannot make the folder' yoke layout -o absent/out
yoke layout -o out >/dev/null
expect 0 'entry_table_seg : org = 0x60300020, len = 0x20' cat out/DSP_xtensa.x
expect 0 'psram0_seg : org = 0x6030BAF8, len = 0xBF4508' cat out/DSP_xtensa.x
expect 0 'sram_dsp_seg : org = 0x20010020, len = 0x6FFE0' cat out/DSP_xtensa.x
expect 0 '(0x60301000, 1, XTHAL_AR_RWXrwx, XTHAL_MEM_WRITEBACK)' cat out/DSP_mpu_table.c
expect 0 '(0x40000000, 1, XTHAL_AR_RWrw, XTHAL_MEM_NON_CACHEABLE)' cat out/DSP_mpu_table.c
expect 0 '_memmap_seg_dram0_0_max' cat out/DSP.ld
expect 0 'a &#60;b&#62; &#38; c é' cat out/map.svg
cat >use.c <<'END'
#include "out/DSP.h"
_Static_assert(YOKE_SLICE_PSRAM_BASE == 0x60300000 && YOKE_MEMORY_DTCM1_SIZE == 131072, "");
_Static_assert(YOKE_REGION_SR_0_BASE == 0x60F00000, "");
#define YOKE_MPU_ENTRY(address, access, type) address,
const unsigned table[] = {
#include "out/KM4_mpu_table.inc"
};
END
expect 0 '' yoke cc -Wall -c use.c
printf '/dts-v1/;\n/ { #address-cells = <2>; #size-cells = <2>; };\n/include/ "out/reserved-memory.dtsi"\n' >board.dts
expect 0 '' dtc -o board.dtb board.dts
expect 0 '0 60f00000 0 100000' fdtget -tx board.dtb /reserved-memory/yoke-region@60f00000 reg

# sub_image ADDRESS SIZE: one link of a dsp.bin.
sub_image() {
    local word
    printf 81958711
    for word in "$2" "$1" -1 -1 -1 -1; do
        printf '%b' "$(printf '\\x%02x' $((word & 255)) $((word >> 8 & 255)) $((word >> 16 & 255)) $((word >> 24 & 255)))"
    done
    head -c $(($2)) /dev/zero
}

echo CONFIG_PSRAM_KM4_IMG2_KB=1536 >.config
system 'kconfig: .config'
{ sub_image 0x20000000 0 && sub_image 0x60300020 64 && sub_image 0x1FFC0000 32; } >dsp.bin
{ head -c 4096 /dev/zero | tr '\0' '\377' && cat dsp.bin; } >dsp_all.bin
expect 0 'Ameba DSP image' yoke check dsp.bin dsp_all.bin
expect 1 'not for the processor of core KM4' yoke check KM4=dsp.bin
head -c 120 dsp.bin >short.bin
expect 1 'short.bin: ' yoke check short.bin
sed 's/^81958711/81958712/' dsp.bin >wrong.bin
expect 1 'lacks the magic' yoke check wrong.bin
{ cat dsp.bin && sub_image 0x20008000 16; } >low.bin
expect 1 'below the part of SRAM that core DSP has' yoke check low.bin
echo CONFIG_PSRAM_KM4_IMG2_KB=1024 >.config
expect 1 'now starts at 0x60280020 in PSRAM, but it was built for 0x60300020' yoke check dsp.bin
expect 1 'CONFIG_PSRAM_KM4_IMG2_KB=1024' yoke check dsp.bin
sed -i 's/name: DSP/name: DSP, program: dsp.bin/' yoke.yaml
expect 1 'the image is stale' yoke check

[[ " $* " == *" m33 "* ]] || exit 0

# c6000 ADDRESS BYTES: an ELF image with that much .bss, marked as TI's.
c6000() {
    printf '.bss\n.space %d\n' "$2" | arm-none-eabi-as -o zeros.o
    echo "SECTIONS { .far $1 : { *(.bss) } }" >zeros.ld
    arm-none-eabi-ld -n -T zeros.ld -e 0 zeros.o -o dsp.out
    printf '\x8c' | dd of=dsp.out bs=1 seek=18 conv=notrunc status=none
}

printf 'board: c6678\ncores: [{name: CORE0}, {name: CORE1}]\nregions: [{size: 1M, memory: MSMCSRAM}]\n' >yoke.yaml
c6000 0x00800000 524288
expect 0 ok yoke check dsp.out
c6000 0x00800000 524388
expect 1 'section .far exceeds the part of L2SRAM that core CORE0 has by 100 bytes' yoke check dsp.out
c6000 0x11800000 16
expect 0 ok yoke check CORE1=dsp.out
expect 1 'where core CORE0 has no memory' yoke check CORE0=dsp.out
c6000 0x0C2FFFF0 32
expect 1 'overlaps region SR0' yoke check dsp.out
