#!/bin/sh
# size.sh SOURCE-FOLDER: the device side builds alone, needs no other code, and fits its limit on a Cortex-M33.
set -eu
limit=2000
object=$(mktemp)
trap 'rm -f "$object"' EXIT
arm-none-eabi-gcc -mcpu=cortex-m33 -mthumb -Os -ffreestanding -nostdlib -r -I"$1/include" -I"$1/src" \
    "$1"/src/rpmsg/*.c -o "$object"
undefined=$(arm-none-eabi-nm -u "$object")
bytes=$(arm-none-eabi-size "$object" | awk 'NR == 2 { print $4 }')
echo "The RPMsg device side, every function, Cortex-M33 at -Os: $bytes bytes; the limit is $limit"
[ -z "$undefined" ] || echo "FAILED: it needs $undefined"
[ -z "$undefined" ] && [ "$bytes" -le $limit ]
