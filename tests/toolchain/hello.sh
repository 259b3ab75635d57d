# shellcheck shell=bash
# Sourced after common.sh by the tests that build hello-world as a user would: in the scratch folder, never as root.
: "${scratch:?}"
chmod a+rwx "$scratch"
umask 022

# Runs a command with no Yoke on PATH.
as_user() {
    local user=()
    ((EUID != 0)) || user=(setpriv --reuid 65534 --regid 65534 --clear-groups)
    "${user[@]}" env -i HOME="$scratch" PATH=/usr/bin:/bin "$@"
}

quietly() {
    "$@" >"$scratch/output" 2>&1 || fail "$*: $(<"$scratch/output")"
}

# hello_runs YOKE FOLDER: both cores of the project there receive their greeting.
hello_runs() {
    quietly as_user "$1" run -f "$2/yoke.yaml"
    grep -qxF '[CORE] received: Hello from HOST' "$scratch/output" || fail "$2: $(<"$scratch/output")"
    grep -qxF 'received: Hello from CORE' "$scratch/output" || fail "$2: $(<"$scratch/output")"
}

# add_cmake_project FOLDER TARGET LINES: a CMakeLists.txt for hello-world, in which LINES get Yoke.
add_cmake_project() {
    cat >"$1/CMakeLists.txt" <<END
cmake_minimum_required(VERSION 3.20)
project(Hello C)
$3
foreach(name host core)
    add_executable(\${name} \${name}.c)
    target_link_libraries(\${name} PRIVATE $2)
    set_target_properties(\${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "\${PROJECT_SOURCE_DIR}")
endforeach()
END
}

# Started by hand, this must find the supervisor of the Yoke that it was linked with.
echo 'cores: [{name: HOST}]' >yoke.yaml
cat >attach.c <<'END'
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

# serves_hello PREFIX [TARGET...]: an install builds and runs hello-world in each way that the manual gives.
serves_hello() {
    local yoke=$1/bin/yoke package name target flags
    quietly as_user "$yoke" new by-make
    for target in native "${@:2}"; do
        sed -i "s/target: [a-z0-9]*/target: $target/" by-make/yoke.yaml
        quietly as_user make -C by-make --always-make YOKE="$yoke"
        hello_runs "$yoke" by-make
    done
    quietly as_user "$yoke" cc attach.c -o by-make/attach
    expect 0 'attached as HOST' as_user PATH=/nowhere by-make/attach

    for package in yoke shared; do
        quietly as_user "$yoke" new by-cmake-$package
        add_cmake_project by-cmake-$package Yoke::$package "find_package(Yoke 0.1 REQUIRED)
find_package(Yoke REQUIRED)
add_executable(attach ../attach.c)
target_link_libraries(attach PRIVATE Yoke::$package)"
        quietly as_user cmake -S by-cmake-$package -B by-cmake-$package/build -DCMAKE_PREFIX_PATH="$1"
        quietly as_user cmake --build by-cmake-$package/build
        hello_runs "$yoke" by-cmake-$package
        expect 0 'attached as HOST' as_user PATH=/nowhere by-cmake-$package/build/attach
    done

    for package in yoke yoke-shared; do
        quietly as_user "$yoke" new by-pc-$package
        cp attach.c by-pc-$package
        flags=$(as_user PKG_CONFIG_PATH="$1/lib/pkgconfig" pkg-config --cflags --libs $package)
        for name in host core attach; do
            quietly as_user xargs cc by-pc-$package/$name.c -o by-pc-$package/$name <<<"$flags"
        done
        hello_runs "$yoke" by-pc-$package
        expect 0 'attached as HOST' as_user PATH=/nowhere by-pc-$package/attach
    done

    [[ $(readelf -d by-make/host by-{cmake,pc}-yoke/host) != *libyoke.so* ]] || fail 'the default is not static'
    expect 0 '[libyoke.so.' readelf -d by-cmake-shared/host
    expect 0 '[libyoke.so.' readelf -d by-pc-yoke-shared/host
}
