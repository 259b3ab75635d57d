#!/bin/bash
# The example, built in each way, and with each of its cache calls left out under the checker.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"
cp "$example"/{sum.c,yoke.yaml} .

sums() {
    expect 0 yoke run "$@"
    equals out <<<"[CORE0] seven cores summed 25686528; one core gets 25686528"
}

compile -O2 sum.c -o sum
sums
compile --core CORE0 -O2 sum.c -o sum
sums
compile --instrument -O2 sum.c -o sum
sums --check-caches

# without CALL REPORT
without() {
    sed "s/$1(.*;/;/" "$example/sum.c" >sum.c
    compile --instrument -O2 sum.c -o sum
    fails "$2" yoke run --check-caches
    holds err "shared sections + 0x"
    holds err "sum.c:"
}
without CACHE_wbL2 "write never written back"
without CACHE_invL1d "read of stale data"

cp "$example/sum.c" .
cmake --install "$build" --prefix first >/dev/null
mv first "moved here"
prefix="$PWD/moved here"
flags() {
    PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs yoke-keystone
}
flags | xargs gcc sum.c -o sum
sums
flags >options
fails "would ignore #pragma DATA_SECTION" xargs -a options clang sum.c -o sum
fails "would ignore #pragma DATA_SECTION" gcc -I"$prefix/include/yoke-keystone" -c sum.c

rm sum
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.13)
project(User C)
find_package(Yoke REQUIRED)
add_executable(sum sum.c)
target_link_libraries(sum PRIVATE Yoke::keystone)
END
expect 0 cmake -B made -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_C_COMPILER=gcc
expect 0 cmake --build made
cp made/sum .
sums
