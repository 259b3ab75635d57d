#!/bin/bash
# noncoherent.sh SOURCE-FOLDER COMPILER FLAG...: the portable code builds for a core with a data cache, and then
# does its upkeep. Neither emulated target has one, so no other build covers this.
# shellcheck source=tests/port/common.sh
source "$(dirname "$0")/common.sh"

root=$1
shift

compile() {
    expect 0 "${compiler[@]}" -UYOKE_PORT_COHERENT -std=gnu11 -Os -ffreestanding -Werror -I"$root/include" \
        -I"$root/src" -c "$@"
}

compiler=("$@")
compile "$root"/src/{base,memory,ipc}/*.c
"${1%gcc}nm" --undefined-only ./*.o >out
holds out yoke_port_write_back
holds out yoke_port_invalidate
compile "$root"/src/port/bare/*.c
