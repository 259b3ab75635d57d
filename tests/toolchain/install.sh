#!/bin/bash
# An install that was moved serves yoke cc, pkg-config and CMake.
source=$(realpath "$(dirname "$0")/../..")
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
PATH=${PATH#*:}

cmake --install "$build" --prefix "$scratch/first" >/dev/null
prefix="$scratch/moved here"
mv first "$prefix"
if grep -rIlF -e "$build" -e "$scratch" "$prefix"; then
    fail 'these files name the place where they were built or installed'
fi

# With no yoke on PATH, attaching must start the supervisor of the install that the program was linked with.
echo 'cores: [{name: HOST}]' >yoke.yaml
cat >main.c <<'END'
#include <stdio.h>
#include <yoke/yoke.h>
int main(void)
{
    if (yoke_attach() != 0)
        return 1;
    printf("attached as %s\n", yoke_core_name(yoke_core_self()));
    return yoke_detach() != 0;
}
END

ln -s "$prefix/bin/yoke" linked-yoke
for target in native "$@"; do
    expect 0 '' ./linked-yoke cc --target "$target" main.c -o "$target"
done
expect 0 'attached as HOST' env PATH=/nowhere ./native

mkdir project
cat >project/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.13)
project(User C)
find_package(Yoke 0.1 REQUIRED)
find_package(Yoke REQUIRED)
add_executable(by-cmake ../main.c)
target_link_libraries(by-cmake PRIVATE Yoke::yoke)
END
cmake -S project -B project/build -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
cmake --build project/build >/dev/null
expect 0 'attached as HOST' env PATH=/nowhere project/build/by-cmake

PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs yoke | xargs cc main.c -o by-pkg-config
expect 0 'attached as HOST' env PATH=/nowhere ./by-pkg-config

# An install made before the cross compilers came says so, and does not blame them.
cmake -S "$source" -B early -DYOKE_FIRMWARE=OFF >/dev/null
install -D "$build/bin/yoke" early/bin/yoke
for target; do
    expect 1 'build and install Yoke again' early/bin/yoke cc --target "$target" main.c
    [[ $(early/bin/yoke cc --target "$target" main.c 2>&1) != *apt-get* ]] || fail "blamed the compiler for $target"
done
