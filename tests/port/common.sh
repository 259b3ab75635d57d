# shellcheck shell=bash
# Sourced by the tests of this folder: moves to a scratch folder and defines the checks.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
export here
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset YOKE_SYSTEM YOKE_CORE

fail() {
    printf 'FAILED: %s\n' "$1"
    tail -n 20 out err 2>/dev/null
    exit 1
}

# run COMMAND...: leaves the output in the files out and err, and the exit status in $status.
run() {
    status=0
    timeout 100 "$@" >out 2>err </dev/null || status=$?
}

# expect STATUS COMMAND...
expect() {
    run "${@:2}"
    [ "$status" = "$1" ] || fail "${*:2}: status $status instead of $1"
}

# holds FILE TEXT
holds() {
    grep -qF -- "$2" "$1" || fail "$1 lacks '$2'"
}

# equals FILE: compares it with standard input.
equals() {
    cmp - "$1" || fail "$1 differs from what was expected"
}
