#!/bin/bash
# FetchContent gets Yoke from a git URL, and builds only what hello-world needs.
source=$(realpath "$(dirname "$0")/../..")
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=hello.sh
. "$source/tests/toolchain/hello.sh"

# The repository is made here, of the files as they are now: the tree may have edits, or no .git.
as_user mkdir yoke.git hello
tar -C "$source" -c CMakeLists.txt README.md boards cmake docs examples/hello include packaging src |
    as_user tar -C yoke.git -x
quietly as_user git -C yoke.git init --initial-branch main
quietly as_user git -C yoke.git add .
quietly as_user git -C yoke.git -c user.name=test -c user.email=test@example.org commit -m Yoke

as_user cp yoke.git/examples/hello/{yoke.yaml,host.c,core.c} hello
add_cmake_project hello Yoke::yoke "include(FetchContent)
FetchContent_Declare(Yoke GIT_REPOSITORY \"file://$scratch/yoke.git\" GIT_TAG main)
FetchContent_MakeAvailable(Yoke)
add_executable(attach ../attach.c)
target_link_libraries(attach PRIVATE Yoke::yoke)
install(TARGETS attach)"
# This build type has no flags, and so compiles fastest.
quietly as_user cmake -S hello -B hello/build -DCMAKE_BUILD_TYPE=None
quietly as_user cmake --build hello/build --parallel "$(nproc)"

built=hello/build/_deps/yoke-build
hello_runs $built/bin/yoke hello
expect 0 'attached as HOST' as_user PATH=/nowhere hello/build/attach
archives=$(find $built -type f -name 'libyoke*' \( -name '*.a' -o -name '*.so*' \) -printf '%f\n' | sort | xargs)
[[ $archives == 'libyoke-host.a libyoke.a' ]] || fail "it built $archives"

quietly as_user cmake --install hello/build --prefix installed
[[ $(find installed -type f) == installed/bin/attach ]] || fail "Yoke added to the project's install: $(find installed)"
