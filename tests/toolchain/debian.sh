#!/bin/bash
# The .deb satisfies lintian, names what it needs, and works. It is unpacked here, not installed.
source=$(realpath "$(dirname "$0")/../..")
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=hello.sh
. "$source/tests/toolchain/hello.sh"

# A private umask must not reach the package.
(umask 077 && quietly cpack --config "$build/CPackConfig.cmake" -B "$scratch/package")
package=$(echo package/yoke_*.deb)
quietly lintian --allow-root --fail-on error "$package"

names() {
    dpkg-deb --field "$package" "$1" | tr , '\n' | awk '{ printf " %s ", $1 }'
}
for needed in gcc libc6-dev libc6 libyaml-0-2 libelf1 libdw1 libjansson4 libncursesw6; do
    expect 0 " $needed" names Depends
done
for target; do
    read -ra toolchain < <(sed -n 's/^set(packages \(.*\))$/\1/p' "$source/src/port/$target/target.cmake")
    for needed in "${toolchain[@]}"; do
        expect 0 " $needed " names Recommends
    done
    expect 0 ' qemu-system-' names Recommends
done
expect 0 ' gdb-multiarch ' names Suggests

dpkg-deb --extract "$package" root
serves_hello "$scratch/root/usr" "$@"
expect 0 'yoke run' as_user man -M "$scratch/root/usr/share/man" yoke
cmp "$source/packaging/completion.bash" root/usr/share/bash-completion/completions/yoke
