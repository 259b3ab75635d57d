#!/bin/bash
# Each kernel's data misses are within 1% of Cachegrind's, from the hooks and from the plugin.
# shellcheck source=common.sh
. "$(dirname "$(realpath "$0")")/common.sh"

options=(-O2 -g "$here/kernels.c")
gcc "${options[@]}" -no-pie -Wl,-z,noseparate-code -o plain
yoke cc --instrument "${options[@]}" -o native
for target; do
    # Without constants among the instructions, which are loads that the program under Cachegrind does not make.
    [[ $target == m33 ]] && same=(-mslow-flash-data) || same=()
    yoke cc --target "$target" "${same[@]}" "${options[@]}" -o "$target"
done

for geometry in 32768,4,64 16384,1,32 65536,8,128 8192,2,64; do
    IFS=, read -r size ways line <<<"$geometry"
    echo cores: >yoke.yaml
    for target in native "$@"; do
        echo "- {name: $target, target: $target, program: $target, args: [all, 1]," \
            "caches: {data: {size: $size, ways: $ways, line: $line}}}" >>yoke.yaml
    done
    yoke prof --json profile.json >/dev/null
    valgrind --tool=cachegrind --cache-sim=yes --D1="$geometry" --I1=32768,4,64 --LL=524288,8,128 --log-file=log \
        --cachegrind-out-file=counts ./plain all 1 >/dev/null
    for kernel in matrix filter butterflies transpose chase; do
        # The columns are the line, Ir I1mr ILmr, Dr D1mr DLmr, and Dw D1mw DLmw.
        theirs=$(awk -v name="fn=$kernel" '/^fn=/ { on = $0 == name } on && /^[0-9]/ { sum += $6 + $9 }
                                           END { print sum }' counts)
        for target in native "$@"; do
            # There it runs out of registers, and so makes accesses to its stack that the others do not.
            [[ $target/$kernel != m33/butterflies ]] || continue
            ours=$(jq --arg core "$target" --arg name $kernel \
                '.functions[] | select(.core == $core and .name == $name).data_misses' profile.json)
            echo "$geometry $kernel $target: $ours against $theirs"
            ((theirs > 500 && 100 * ours >= 99 * theirs && 100 * ours <= 101 * theirs)) || fail "more than 1% apart"
        done
    done
done
