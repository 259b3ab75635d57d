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
