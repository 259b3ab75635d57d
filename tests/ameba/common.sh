# shellcheck shell=bash
# Sourced by a test whose arguments are a build variant and the folder of the programs.
# shellcheck source=tests/port/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../port/common.sh"
sources=$(dirname "$here")/ameba
export sources target=${1/asan/native} programs=$2/$1

# fails TEXT COMMAND...: it ends by itself, not with 0, and says that.
fails() {
    run "${@:2}"
    ((status != 0 && status != 124)) || fail "${*:2}: status $status"
    cat out err >both
    holds both "$1"
}

# Writes a system file whose DSP runs ./dsp.
board() {
    printf '%s\n' "board: ameba-lite" "cores:" "  - {name: DSP, target: $target, program: ./dsp}" >yoke.yaml
}

# build SOURCE [ARGS...]: makes ./dsp for that DSP.
build() {
    expect 0 yoke cc --core DSP --api ameba -O2 -Wall -Wextra -Werror -I"$sources/../../src" "$sources/$1" "${@:2}" -o dsp
}

# with ARGUMENT: gives the DSP's program an argument.
with() {
    sed -i -E "s|program: ./dsp.*|program: ./dsp, args: [$1]}|" yoke.yaml
}
