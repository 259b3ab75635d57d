#!/bin/bash
# The cases of chip.c, and what Yoke says about them.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"
chip=$build/tests/keystone/chip

# passes COUNT CASE [KEYS]
passes() {
    cores "$1" "$chip" "args: [$2], ${3:-}"
    expect 0 yoke run
}

for case in 1:conditions 1:library 8:ring 8:exclusion 4:queueing 8:memories; do
    passes "${case%:*}" "${case#*:}"
    equals out </dev/null
done

for case in chain:200 master:1400; do
    cores 8 "$build/tests/keystone/published" "args: [${case%:*}]"
    expect 0 yoke run
    equals out <<<"[CORE0] ${case#*:} answers"
done

passes 1 registers
holds out "core 0 wrote IPCGR2 while the kicker was locked"
[ "$(wc -l <out)" = 1 ] || fail "a locked write was reported more than once"

passes 2 printing
if grep -vxE '\[CORE0\] (handler|main 0)' out; then
    fail "a handler broke into printf()"
fi

passes 2 death "restart: on-failure"
holds out "core 1 ended while it held semaphore 1"
holds out "core 1 ended while it held semaphore 2"
if grep Assertion out; then
    fail "a core was restarted after a failed check"
fi

passes 1 too_early
holds out "came before it was ready"
holds out "0x02620020 is not modelled"

echo "cores: [{name: HOST, program: '$chip', args: [host]}, {name: CORE0, program: '$chip', args: [host]}]" >yoke.yaml
expect 0 yoke run

cores 9 "$chip" "args: [library]"
fails "cannot be a core of the C6678" yoke run
cores 1 "$chip" "args: [bad_core]"
fails "has no core 8" yoke run
cores 1 "$chip" "args: [crash]"
fails "(Segmentation fault) in crash at" yoke run

expect 0 yoke exec "$chip" conditions
rm yoke.yaml
fails "it needs a system" "$chip" library
