#!/bin/bash
# What a board lacks is named with its cure, against a mock of its sysfs; and what `yoke layout` writes for it.
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
[[ " $* " == *" m33 "* ]] || exit 0
export YOKE_BOARD_ROOT=$scratch/root

cat >yoke.yaml <<'END'
shared_memory: {address: 0xB9000000, size: 16M}
regions:
  - {name: SR0, size: 8M, cached: false}
cores:
  - name: M4
    target: remoteproc
    program: ./m4.elf
    remoteproc: {device: imx-rproc, rings: 0xB8000000, rings_at: 0x98000000, shared_at: 0x99000000}
END

expect 0 '0xB8010000      262144 bytes  M4 vdev0buffer' yoke layout -o out
printf '/dts-v1/;\n/ { #address-cells = <2>; #size-cells = <2>; };\n/include/ "out/remoteproc.dtsi"\n' >board.dts
expect 0 '' dtc -o board.dtb board.dts
expect 0 '0 b8008000 0 8000' fdtget -tx board.dtb /reserved-memory/vdev0vring1@b8008000 reg
expect 0 'shared-dma-pool' fdtget board.dtb /reserved-memory/vdev0buffer@b8010000 compatible
expect 0 '0 b9000000 0 1000000' fdtget -tx board.dtb /reserved-memory/yoke-shared@b9000000 reg
expect 0 '0 b9000000 0 1000000' fdtget -tx board.dtb /yoke@b9000000 reg

cat >vendor.c <<'END'
#include "out/M4_remoteproc.h"
_Static_assert(YOKE_SHARED_BASE == 0x99000000 && YOKE_SHARED_SIZE == 16 << 20, "");
_Static_assert(YOKE_RPMSG_PHYSICAL == 0xB8000000 && YOKE_RPMSG_BASE == 0x98000000, "");
#ifdef DOORBELL
int yoke_doorbell_session;
#endif
void _start(void) {}
END
vendor_cc() {
    expect 0 '' arm-none-eabi-gcc -Wall -mcpu=cortex-m4 -ffreestanding -nostdlib -I"$build/include" vendor.c "$@"
}
vendor_cc out/M4_resource_table.c -o m4.elf
arm-none-eabi-objcopy -O binary -j .resource_table m4.elf table
expect 0 ' 98000000 00001000 00000100 00000000 00000000 98008000' od -An -tx4 -w24 -j52 -N24 table

# Images are checked away from the board.
expect 0 ok yoke check
vendor_cc -DDOORBELL -o tableless.elf
expect 1 'no section .resource_table' yoke check tableless.elf
expect 1 'built for an emulated core' yoke check "M4=$build/bin/cli-talker-m33"
expect 1 'a Linux program' yoke check M4=actor
expect 1 "its vendor's tools" yoke cc --core M4 main.c
vendor_cc -DDOORBELL out/M4_resource_table.c -o doorbell.elf
echo 'cores: [{name: M4, target: remoteproc, program: doorbell.elf}]' >unshared.yaml
expect 1 "add 'shared_memory" yoke check -f unshared.yaml

# The shared memory.
expect 1 'no UIO device has the shared memory at 0xB9000000; add remoteproc.dtsi' yoke run
uio() {
    mkdir -p "root/sys/class/uio/$1/maps/map0" root/dev
    echo "$2" >"root/sys/class/uio/$1/maps/map0/addr"
    echo "$3" >"root/sys/class/uio/$1/maps/map0/size"
}
uio uio0 0x30000000 0x1000000
uio uio1 0x00000000b9000000 0x800000
expect 1 "uio1 has 0x800000 bytes, but 'shared_memory' has 0x1000000" yoke run
uio uio1 0x00000000b9000000 0x1000000
expect 1 'dev/uio1: No such file or directory; is devtmpfs' yoke run
truncate -s 16M root/dev/uio1
chmod 0 root/dev/uio1
expect 1 'udev rule SUBSYSTEM=="uio"' yoke run
chmod 600 root/dev/uio1
expect 1 'another system, or a process that was attached to one, is using' flock root/dev/uio1 yoke run

# The processor.
expect 1 "has no processor; load the chip's remoteproc driver" yoke run
processor() {
    core=root/sys/class/remoteproc/$1
    mkdir -p "$core"
    echo "$2" >"$core/name"
    echo offline >"$core/state"
    echo vendor.elf >"$core/firmware"
}
processor remoteproc0 dsp
expect 1 "none of the kernel's processors fits; name one with 'remoteproc: {device: NAME}': 'dsp' (remoteproc0)" yoke run
processor remoteproc1 imx-rproc
sed 's/device: imx-rproc, //' yoke.yaml >unnamed.yaml
expect 1 "more than one of the kernel's processors fits" yoke run -f unnamed.yaml
expect 1 'another system is using' flock "$core" yoke run
echo running >"$core/state"
expect 1 "already runs firmware that Yoke did not start ('vendor.elf')" yoke run
[[ $(<"$core/state") == running ]] || fail "it has stopped another's firmware"
echo offline >"$core/state"
chmod a-w "$core/state"
expect 1 'udev rule SUBSYSTEM=="remoteproc"' yoke run
chmod u+w "$core/state"
expect 1 'cannot put the program into' yoke run
