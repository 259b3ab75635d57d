#!/bin/bash
# relay.sh BUILD-FOLDER TARGET...: runs relay.c on two cores of each target, with no host program.
# shellcheck source=tests/port/common.sh
source "$(dirname "$0")/common.sh"
built=$1
shift

echo cores: >yoke.yaml
for target in "$@"; do
    cp "$built/port-relay-$target.elf" "$target, copied.elf"
    for copy in A B; do
        echo "  - {name: $copy$target, target: $target, program: './$target, copied.elf'}" >>yoke.yaml
    done
done
expect 0 yoke run
equals out <<<"[A$1] $((500 * 2 * $#)) turns"
