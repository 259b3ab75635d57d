#!/bin/bash
# Usage: programs.sh TARGET HOST_PROGRAMS
# The life cycles of whole applications, whose slaves are built with `yoke cc`.
set -euo pipefail

target=$1 hosts=$2 here=$(dirname "$0")
work=$(mktemp -d)
trap 'yoke down >/dev/null 2>&1 || true; rm -rf "$work"' EXIT
trap 'echo "failed at line $LINENO"' ERR
cd "$work"
unset YOKE_SYSTEM

dies() {
    local status=0
    "$hosts/visitor" "$1" "$2" die || status=$?
    ((status == 137))
}

# The example: by its own instructions, then again and again against a core that stays up, in both orders of ids.
cp "$here"/../../examples/syslink/{host.c,dsp.c,protocol.h,yoke.yaml} .
sed -i "s/target: native/target: $target/" yoke.yaml
printf 'gain %s\n' '1: sum 28' '2: sum 56' '3: sum 84' >expected
sed -n 's/^#   yoke /yoke /p' yoke.yaml | bash -e | diff expected -
dsp="{name: DSP, target: $target, program: ./dsp}"
for cores in "$dsp, {name: HOST}" "{name: HOST}, $dsp"; do
    echo "cores: [$cores]" >yoke.yaml
    yoke up
    for _ in {1..10}; do
        ./host | diff expected -
    done
    yoke down
done

# The example's core also serves the successor of a host that died.
sed 's/call(server, replies, APP_QUIT, 0)/_Exit(0)/' host.c >quitter.c
yoke cc --api syslink quitter.c -o quitter
yoke up
./quitter >/dev/null
while yoke status --json | jq -e 'any(.members[]; .core == "HOST")' >/dev/null; do
    sleep 0.02
done
./host | diff expected -
./host | diff expected -
yoke down

# A slave that never detaches, built for either release: hosts at once, hosts that die, and the policies.
for release in "" ipc3; do
    yoke cc --core DSP ${release:+--api "$release"} --api bios "$here/server.c" -o dsp
    yoke up
    visitors=()
    for _ in 1 2 3; do
        "$hosts/visitor" 2 0 stay &
        visitors+=($!)
    done
    for visitor in "${visitors[@]}"; do
        wait "$visitor"
    done
    "$hosts/ipc3-host" ${release:+"$release"}
    dies 0 0
    dies 2 0
    dies 1 1
    while yoke status | grep -E '^ *([0-9]+ +)?DSP .*running' >/dev/null; do
        sleep 0.02
    done
    yoke down
done

# RingIO and FrameQ between real tasks and semaphores, for one host program after another.
yoke cc --core DSP --api bios "$here/relay.c" -o dsp
yoke up
"$hosts/relay"
"$hosts/relay"
yoke down

# A slave that fails while its host waits for it, and boots again.
echo "{cores: [{name: HOST}, {name: DSP, target: $target}], regions: [{size: 64K}, {size: 64K}]}" >yoke.yaml
yoke cc --core DSP --api bios "$here/casualty.c" -o dsp
"$hosts/survivor" dsp

# A host on its own, and what the environment changes.
yoke up
[[ $("$hosts/utilities") == "cached 0" ]]
printf '%s\n' 'Entered main' 'class 1' 'main failed with status -2: why' 'cached 1' >expected
TRACE=1 TRACEENTER=1 TRACEFAILURE=1 TRACECLASS=2 SL_PARAMS='SharedRegion.entry[0].cacheEnable=TRUE;' \
    "$hosts/utilities" | diff expected -
yoke down

{
    echo "cores:"
    for core in {0..7}; do
        echo "  - {name: CORE$core, target: $target, program: ./ring, bios: {proc_sync: all, heaps: [{id: 0, block: 64, blocks: 2}]}}"
    done
} >yoke.yaml
yoke cc --core CORE0 --api bios "$here/ring.c" -o ring
[[ $(yoke run) == "[CORE0] 8 hops" ]]
