#!/bin/bash
# Firmware builds from the files of src/freestanding.txt, a port, and nothing else of Yoke.
source=$(realpath "$(dirname "$0")/../..")
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

(($#)) || exit 77
mkdir listed objects
shopt -s failglob
while read -r pattern; do
    # shellcheck disable=SC2086 # it is a pattern
    (cd "$source" && cp --parents $pattern "$scratch/listed")
done < <(grep '^[^#]' "$source/src/freestanding.txt")
mapfile -t sources < <(find "$scratch/listed" -name '*.c')

# One target serves, since the build compiles the same list for the others.
target=$1
setting() {
    tr '\n' ' ' <"$source/src/port/$target/target.cmake" | sed -E "s/.*set\($1 ([^)]*)\).*/\1\n/"
}
read -ra compile <<<"$(setting compiler) $(setting compile_flags) -std=gnu11 -Ilisted/include -Ilisted/src"
for index in "${!sources[@]}"; do
    "${compile[@]}" -ffreestanding -c "${sources[index]}" -o "objects/$index.o"
done

# All that they leave undefined is the port's, the compiler's own, or named in docs/porting.md.
nm --defined-only -j objects/*.o | sort -u >defined
nm -u objects/*.o | awk '$1 == "U" { print $2 }' | sort -u | comm -23 - defined >needed
expect 1 '' grep -vE \
    '^(yoke_port_.*|__(aeabi_.*|.*[sd]i[23])|mem(cpy|move|set|cmp)|strcmp|free|malloc_usable_size)$' needed

# The target's port and start-up code stand for the author's own.
mkdir -p own/port
cp -r "$source"/src/port/{bare,"$target"} own/port
cp "$source"/examples/hello/{yoke.yaml,host.c,core.c} .
read -ra link <<<"$(setting link_flags)"
"${compile[@]}" -Os -Iown core.c own/port/*/*.c objects/*.o -Lown/port/{bare,"$target"} "${link[@]}" -o core
sed -i "s/target: native/target: $target/" yoke.yaml
yoke cc host.c -o host
expect 0 'received: Hello from CORE' yoke run
