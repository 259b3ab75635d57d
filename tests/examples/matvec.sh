#!/bin/bash
# Usage: matvec.sh YOKE TARGET
# Follows the commands at the top of the example's yoke.yaml, then runs it without --timing.
set -euo pipefail

PATH=$(dirname "$1"):$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp "$(dirname "$0")"/../../examples/matvec/{matvec.c,yoke.yaml} "$work"
cd "$work"
unset YOKE_SYSTEM

sed -i "s/target: native/target: $2/" yoke.yaml
sed -n 's/^#   yoke /yoke /p' yoke.yaml | bash -e | tee timed
# 384 KiB at 430 MB/s
(($(sed -n 's/.*double-buffered: \([0-9]*\) us.*/\1/p' timed) >= 900))
yoke run | grep 'the results agree'
