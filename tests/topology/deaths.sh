#!/bin/bash
# Runs host.c beside three cores of a target, under yoke up. Usage: deaths.sh BUILD TARGET
# shellcheck source=../cli/common.sh
. "$(dirname "$0")/../cli/common.sh"

cp "$build/tests/topology/core-$1" core
core="target: $1, program: ./core, restart: on-failure"
system "name: HOST" "name: ONE, $core" "name: TWO, $core" "name: THREE, $core"
yoke up
"$build/tests/topology/topology-host" || {
    yoke log
    exit 1
}
