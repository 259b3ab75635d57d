#!/bin/bash
# Usage: stream.sh YOKE TARGET
# Follows the commands at the top of the example's yoke.yaml, then sends an empty file and one of many laps.
set -euo pipefail

PATH=$(dirname "$1"):$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp "$(dirname "$0")"/../../examples/stream/{host.c,core.c,check.h,yoke.yaml} "$work"
cd "$work"
unset YOKE_SYSTEM

sed -i "s/target: rv32/target: $2/" yoke.yaml
sed -n 's/^#   yoke /yoke /p' yoke.yaml | bash -e
cmp host.c copy

: >empty
seq 300000 >long
for file in empty long; do
    yoke run -- "$file" "$file.copy"
    cmp "$file" "$file.copy"
done
