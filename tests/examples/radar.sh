#!/bin/bash
# Usage: radar.sh YOKE TARGET
# Follows the commands at the top of the example's yoke.yaml.
set -euo pipefail

PATH=$(dirname "$1"):$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp "$(dirname "$0")"/../../examples/radar/{*.[ch],yoke.yaml} "$work"
cd "$work"
unset YOKE_SYSTEM

sed -i "s/target: native/target: $2/" yoke.yaml
sed -n 's/^#   yoke /yoke /p' yoke.yaml | bash -e | tee output
(($(grep -c ' 64 of 64 pulses ' output) == 3))
