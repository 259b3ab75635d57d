#!/bin/bash
# One image with a static configuration, on eight cores.
# shellcheck source=tests/bios/common.sh
source "$(dirname "$0")/common.sh"

echo cores: >yoke.yaml
for core in 0 1 2 3 4 5 6 7; do
    echo "  - {name: CORE$core, target: $target, program: '$programs/configured'}" >>yoke.yaml
done
expect 0 yoke run
sort -o out out
for core in 0 1 2 3 4 5 6 7; do
    echo "[CORE$core] xdc.runtime.Main: core $core passed the token 20 times"
done | equals out
