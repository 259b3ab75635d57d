#!/bin/bash
# noncoherent.sh SOURCE-FOLDER COMPILER FLAG...: the portable code builds for a core with a data cache, and then
# does its upkeep. Neither emulated target has one, so no other build covers this.
# shellcheck source=tests/port/common.sh
source "$(dirname "$0")/common.sh"

for part in base memory ipc port/bare; do
    expect 0 "${@:2}" -UYOKE_PORT_COHERENT -std=gnu11 -Os -ffreestanding -Werror -I"$1/include" -I"$1/src" \
        -c "$1/src/$part"/*.c
done
"${2%gcc}nm" --undefined-only shared.o >out
holds out yoke_port_write_back
holds out yoke_port_invalidate
