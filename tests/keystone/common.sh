# shellcheck shell=bash
# Sourced by a test whose argument is the build folder.
# shellcheck source=tests/port/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../port/common.sh"
build=$1
PATH=$build/bin:$PATH
example=$here/../../examples/keystone
export example

# cores COUNT PROGRAM [KEYS]: writes a system file in which they all run it.
cores() {
    echo "cores:" >yoke.yaml
    for ((core = 0; core < $1; core++)); do
        echo "  - {name: CORE$core, program: '$2', ${3:-}}" >>yoke.yaml
    done
}

# fails TEXT COMMAND...: it ends by itself, not with 0, and says that.
fails() {
    run "${@:2}"
    ((status != 0 && status != 124)) || fail "${*:2}: status $status"
    cat out err >both
    holds both "$1"
}

compile() {
    expect 0 yoke cc --api keystone -Wall -Wextra -Werror "$@"
}
