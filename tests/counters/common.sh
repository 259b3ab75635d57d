# shellcheck shell=bash
# Sourced by a test whose argument is a target.
# shellcheck source=tests/port/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../port/common.sh"
sources=$(dirname "$here")/counters
target=$1

# build SOURCE [ARGS...]: makes ./program, with the cache model.
build() {
    local model=()
    [ "$target" != native ] || model=(--instrument)
    expect 0 yoke cc --target "$target" "${model[@]}" -O2 -I"$sources/../../src" "$sources/$1" "${@:2}" -o program
}
