#!/bin/bash
# selftest.sh TARGET BUILD-FOLDER PORT: the self-test passes a good port, and names the defect of a bad one.
# shellcheck source=tests/port/common.sh
source "$(dirname "$0")/common.sh"
image=$2/port-$3-$1.elf
sed "s/rv32/$1/" "$here/selftest/yoke.yaml" >yoke.yaml
ln -s "$2/port-selftest" .

passes() {
    expect 0 yoke run -- "$image"
    holds out 'the port passes'
    cat out
}

# finds DEFECT CHECK WORDS [OPTION...]
finds() {
    expect 1 yoke run -- "${@:4}" "$image" "$1"
    holds out "FAILED $2: "
    holds out "$3"
}

# The same, for a defect that makes the core hang.
outwaits() {
    finds "$@" --hurry "$2"
}

case $3 in
good)
    passes
    ;;
fenceless)
    run yoke run -- "$image"
    if grep -q 'hardly tested' out; then
        exit 77
    fi
    holds out 'FAILED fence: yoke_port_fence() lets a load overtake an earlier store'
    ;;
cached)
    passes
    outwaits write-back-does-nothing boot 'yoke_port_write_back() does nothing'
    outwaits invalidate-does-nothing invalidate 'yoke_port_invalidate() does nothing'
    finds write-back-short cache-ranges 'leaves dirty lines'
    finds invalidate-short cache-ranges 'leaves stale lines'
    ;;
broken)
    finds map-ignores-offset boot "other memory than the region's"
    finds map-ignores-size boot "outside the system's memory"
    finds clock-wraps clock 'goes backwards'
    outwaits clock-stands clock 'stands still'
    finds clock-fast clock-rate 'wrong rate'
    outwaits sleep-ignores-deadline deadline 'ignores its deadline'
    outwaits ticket-stands ticket 'does not change'
    outwaits sleep-ignores-ticket early-ring 'sleeps through a ring'
    outwaits sleep-ignores-ring sleep 'does not wake'
    outwaits ring-skips-others ring 'does not reach another member'
    outwaits serve-does-nothing handler 'does not run after a ring'
    outwaits ring-skips-self ring-self "the core's own member"
    finds lock-does-nothing lock 'does not keep the handler out'
    finds unlock-always-opens lock 'does not nest'
    finds sleep-opens-lock sleep-in-lock 'lets the handler in'
    finds sleep-calls-handler sleep-in-handler 'inside itself'
    finds detach-keeps-handler detach 'still runs'
    ;;
*)
    fail "there is no port $3"
    ;;
esac
