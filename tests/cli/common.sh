# shellcheck shell=bash
# Adds to the toolchain tests' helpers what running systems need.
# shellcheck source=../toolchain/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../toolchain/common.sh"
unset YOKE_CORE
trap 'echo "FAILED: line $LINENO: $BASH_COMMAND" >&2' ERR
trap 'yoke down -f "$scratch/yoke.yaml" 2>/dev/null; rm -rf "$scratch"' EXIT
ln -s "$build/bin/cli-actor" actor

# system CORE...: writes yoke.yaml; each CORE is the inside of a YAML mapping.
system() {
    echo cores: >yoke.yaml
    printf -- '- {%s}\n' "$@" >>yoke.yaml
}

# program NAME CODE: writes a shell script.
program() {
    printf '#!/bin/sh\n%s\n' "$2" >"$1"
    chmod +x "$1"
}

eventually() {
    local deadline=$((SECONDS + 30))
    until "$@" >/dev/null 2>&1; do
        ((SECONDS < deadline)) || fail "never came true: $*"
        sleep 0.01
    done
}

# holds FILTER: jq finds it true of the running system's status.
holds() {
    local status
    status=$(yoke status --json) && jq -e "$1" >/dev/null <<<"$status"
}

# gone PROCESS...: each has ended, reaped or not.
gone() {
    local process
    for process; do
        [[ $(ps -o stat= -p "$process") =~ ^(Z.*)?$ ]] || return 1
    done
}

is_down() {
    ! yoke status
}

# ends_with STATUS PROCESS: waits for a job.
ends_with() {
    local status=0
    wait "$2" 2>/dev/null || status=$?
    ((status == $1)) || fail "expected status $1, got $status"
}
