#!/bin/bash
# slaveloader.sh BUILD TARGET IMAGE: one process starts a core and exits, and another stops it.
set -euo pipefail
PATH=$1/bin:$1/tests/procmgr:$PATH
target=$2
image=$3
unset YOKE_SYSTEM YOKE_CORE
folder=$(mktemp -d)
cd "$folder"
trap 'yoke down; rm -rf "$folder"' EXIT

# expect STATUS TEXT COMMAND...
expect() {
    local status=0 output
    output=$("${@:3}" 2>&1) || status=$?
    [[ $status == "$1" && $output == *"$2"* ]] && return
    echo "FAILED: ${*:3}: expected status $1 and '$2', got $status and: $output"
    exit 1
}

await_end_of_supervisor() {
    while yoke status >/dev/null 2>&1; do sleep 0.01; done
}

printf 'cores: [{name: HOST}, {name: DSP, target: %s}]\nregions: [{name: RAW}]\n' "$target" >yoke.yaml
cp "$image" slave
expect 0 '' slaveloader startup DSP slave one two
expect 0 running slaveloader state DSP
expect 0 running yoke status
expect 1 'status -7' slaveloader startup DSP slave
expect 0 '' slaveloader shutdown DSP
await_end_of_supervisor
expect 0 unknown slaveloader state DSP
expect 1 'status -7' slaveloader shutdown DSP
expect 1 'status -2' slaveloader state ABSENT

for kind in 0 2; do
    write-sample $kind >c6000.out
    expect 0 'TI C6000' yoke check c6000.out DSP=c6000.out
    expect 1 'cannot run (TI C6000' yoke exec c6000.out
    expect 1 'cannot run (TI C6000' slaveloader startup DSP c6000.out
    truncate -s 300 c6000.out
    expect 1 'truncated' yoke check c6000.out
    expect 1 'truncated' slaveloader startup DSP c6000.out
done
await_end_of_supervisor

# The same shutdown serves for a core that the supervisor started.
sed -i 's/name: DSP,/& program: slave,/' yoke.yaml
yoke up
expect 0 '' slaveloader shutdown DSP
expect 0 unknown slaveloader state DSP
expect 0 '' slaveloader startup DSP slave
