#!/bin/sh
# size.sh SOURCE-FOLDER: the device side builds alone, needs no other code, and fits its limit on a Cortex-M33.
set -eu
limit=2000
object=$(mktemp)
trap 'rm -f "$object"' EXIT
undefined=
# The Cortex-M0 has no unaligned loads, and its compiler is the readiest to call the C library.
for processor in cortex-m0 cortex-m33; do
    arm-none-eabi-gcc -mcpu=$processor -mthumb -Os -ffreestanding -nostdlib -r -I"$1/include" -I"$1/src" \
        "$1"/src/rpmsg/*.c -o "$object"
    undefined=$undefined$(arm-none-eabi-nm -u "$object")
done
bytes=$(arm-none-eabi-size "$object" | awk 'NR == 2 { print $4 }')
echo "The RPMsg device side, every function, Cortex-M33 at -Os: $bytes bytes; the limit is $limit"
[ -z "$undefined" ] || echo "FAILED: it needs $undefined"
[ -z "$undefined" ] && [ "$bytes" -le $limit ]
