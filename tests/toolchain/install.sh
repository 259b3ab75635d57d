#!/bin/bash
# An install that was moved serves yoke cc, pkg-config and CMake.
source=$(realpath "$(dirname "$0")/../..")
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=hello.sh
. "$source/tests/toolchain/hello.sh"

cmake --install "$build" --prefix "$scratch/first" >/dev/null
prefix="$scratch/moved here"
mv first "$prefix"
if grep -rIlF -e "$build" -e "$scratch" "$prefix"; then
    fail 'these files name the place where they were built or installed'
fi
serves_hello "$prefix" "$@"

ln -s "$prefix/bin/yoke" linked-yoke
for target in native "$@"; do
    expect 0 '' ./linked-yoke cc --target "$target" main.c -o "$target"
done

# An install made before the cross compilers came says so, and does not blame them.
cmake -S "$source" -B early -DYOKE_FIRMWARE=OFF >/dev/null
install -D "$build/bin/yoke" early/bin/yoke
for target; do
    expect 1 'build and install Yoke again' early/bin/yoke cc --target "$target" main.c
    [[ $(early/bin/yoke cc --target "$target" main.c 2>&1) != *apt-get* ]] || fail "blamed the compiler for $target"
done
