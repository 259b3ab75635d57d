#!/bin/bash
# What `yoke prof` reports, and how it ends.
# shellcheck source=common.sh disable=SC2016
. "$(dirname "$(realpath "$0")")/common.sh"
small='caches: {data: {size: 8K, ways: 2, line: 64}}'
line=$(grep -n mixes "$here/collide.c" | cut -d: -f1)
mix='.functions[] | select(.name == "mix")'

for target in "$@" native; do
    [[ $target == native ]] && how=(--instrument) || how=(--target "$target")
    yoke cc "${how[@]}" -O1 -g "$here/collide.c" -o collide
    echo "cores: [{name: DSP, target: $target, program: collide, $small}, {name: IDLE}]" >yoke.yaml
    expect 0 "Not profiled" yoke prof --json profile.json
    holds '.cores[1] | .profiled == false and .data_misses == null'
    holds '[.functions[], .lines[], .collisions[] | .source] | unique == ["modelled"]'
    holds '.cores[0].data_misses == ([.functions[].data_misses] | add) and .cores[0].instruction_misses > 0'
    holds --argjson line "$line" '.lines[0] | .function == "mix" and .line == $line and .data_accesses == 3072
        and .data_writes == 1024 and .data_misses >= 3069 and .data_conflict_misses >= 2877'
    holds --arg heap "data used at collide.c:$line" '.collisions[:3] | map(.name) as $names
        | ($names | sort) == [$heap, "left", "right"]
        and all(.functions[0].name == "mix" and .evicted_by[0].name != .name
                and (.evicted_by[0].name | IN($names[])))'
done
holds '.functions[] | select(.name == "clear") | .data_writes == 1024 and .data_misses >= 128'

echo "cores: [{name: HOST, program: collide, caches: {l2: none}}]" >yoke.yaml
expect 0 "Collisions (modelled): none" yoke prof --json profile.json
holds "$mix"' | .data_conflict_misses == 0 and .data_misses == 192 and .l2_misses == null'
expect 0 mix yoke prof --json profile.json -- spread
holds "$mix | .data_accesses == 5 * 3072"
expect 137 mix yoke prof --json profile.json -- die
holds "$mix | .data_accesses == 3072"
rm profile.json
expect 130 mix env --default-signal=INT yoke prof --json profile.json -- interrupt
holds "$mix | .data_accesses == 3072"

# Tables that are only read are counted, or else named as missing.
cp collide kept
yoke cc --instrument -O2 "$here/tables.c" -o collide
expect 0 "NOT COUNTED: reads by name of the \`const\` tables sines (4,096 bytes), inner (1,024 bytes)." \
    yoke prof --json tables.json
look_up='.functions[] | select(.name == "look_up").data_accesses'
[[ $(jq "$look_up" tables.json) == 256 ]] || fail "a static table was not counted"
yoke cc --instrument -O2 -Dconst= "$here/tables.c" -o collide
yoke prof --json tables.json >/dev/null
[[ $(jq -c "[($look_up), .cores[0].unseen_tables]" tables.json) == '[768,[]]' ]] || fail "-Dconst= did not help"
mv kept collide

expect 1 "cannot write missing/page.html" yoke prof --html missing/page.html
expect 1 "cannot write /dev/full" yoke prof --json /dev/full
expect 2 "the same file" yoke prof --json out --html out
expect 2 "--top takes" yoke prof --top 0
yoke cc "$here/collide.c" -o collide
expect 1 "nothing was profiled" yoke prof --json profile.json
holds "$mix" # the earlier profile is still there

refuses() {
    echo "cores: [{name: HOST, caches: $1}]" >yoke.yaml
    expect 1 "$2" yoke check
}
refuses '{data: {size: 48K}}' "such as 32768"
refuses '{instruction: {line: 48}}' "power of two"
refuses '{l2: off}' "write none"
refuses '{data: {way: 2}}' "'ways'"
