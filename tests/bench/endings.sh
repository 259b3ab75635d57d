#!/bin/bash
# A benchmark that cannot run says why, and one that is interrupted leaves no process and no file.
# Usage: endings.sh COMMAND...
set -euo pipefail

(($(nproc) >= 2)) || exit 77
TMPDIR=$(mktemp -d)
export TMPDIR
trap 'rm -rf "$TMPDIR"' EXIT

refuses() {
    local expected=$1 output
    shift
    if output=$("$@" 2>&1); then return 1; fi
    grep -F -- "$expected" <<<"$output"
}
cpu=$(awk -F '[\t,-]' '/^Cpus_allowed_list/ { print $2 }' /proc/self/status)
refuses 'may use only one' taskset -c "$cpu" "$@"
refuses 'neither a scenario nor a contender' "$@" nonesuch
refuses 'takes a number' "$@" --rounds 0

# Every process of the run inherits TMPDIR.
processes() {
    (
        mark="TMPDIR=$TMPDIR"
        unset TMPDIR
        grep -lsxzF "$mark" /proc/[0-9]*/environ || true
    )
}

set -m # or a background job would ignore SIGINT
"$@" trip --rounds 200 &
driver=$!
until compgen -G "$TMPDIR/*/yoke.yaml" >/dev/null; do
    kill -0 "$driver"
    sleep 0.05
done
sleep 0.5 # any moment will do; by now every service has usually started
[[ -n $(processes) ]]
kill -INT -- "-$driver"
set +m
status=0
wait "$driver" || status=$?
((status == 130))
[[ -z $(processes) ]]
[[ -z $(ls -A "$TMPDIR") ]]
