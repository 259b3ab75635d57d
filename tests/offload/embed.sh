#!/bin/bash
# Usage: embed.sh PREFIX TARGET...
# Builds one binary that carries its core, as users do, and gives `yoke embed` what it must refuse.
set -euo pipefail
trap 'echo "failed at line $LINENO" >&2' ERR
prefix=$1
shift
yoke=$prefix/bin/yoke
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

refuses() {
    local words=$1 said
    shift
    if said=$("$@" 2>&1) || [[ $said != *"$words"* ]]; then
        echo "$*: expected a failure with '$words', but got: $said" >&2
        exit 1
    fi
}

cat >core.c <<'END'
#include <stdio.h>
#include <yoke/offload_core.h>
int main(uint64_t first, uint64_t second, uint64_t third)
{
    printf("core %d\n", yoke_host_present() ? (int)(first + second + (third >> 32)) : 0);
    return 3;
}
END
cat >host.c <<'END'
#include <stdio.h>
#include <yoke/offload.h>
extern yoke_program core;
int main(int count, char **arguments)
{
    yoke_program *program = &core;
    yoke_context *context;
    yoke_stop stop;
    puts("before");
    if ((count > 1 && yoke_program_open(arguments[1], &program)) || yoke_context_create(0, NULL, &context) ||
        yoke_context_load(context, program) || yoke_context_run(context, (uint64_t[]){1, 2, 4ull << 32}, &stop)) {
        puts(yoke_offload_problem());
        return 1;
    }
    puts(stop.text);
}
END
expected=$'before\ncore 7\nexited with status 3'
"$yoke" cc --api offload -c host.c
for target in "$@"; do
    image="core \"$target\""
    "$yoke" cc --target "$target" --api offload-core -Wall -Werror core.c -o "$image"
    "$yoke" embed core "$image" core.o
    "$yoke" cc --api offload host.o core.o -o host
    [[ $(./host) == "$expected" && $(./host "$image") == "$expected" ]]
    objcopy -O binary -j .spe.elf host carried
    cmp carried "$image"
    refuses "core 0" "$yoke" exec "./$image"
done

mkdir project
cat >project/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.20)
project(One C)
find_package(Yoke REQUIRED)
add_executable(core ../core.c)
target_link_libraries(core PRIVATE Yoke::offload-core)
add_executable(host ../host.c)
target_link_libraries(host PRIVATE Yoke::offload)
yoke_embed(host core core)
END
cmake -S project -B built -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
cmake --build built >/dev/null
[[ $(env -i built/host) == "$expected" ]]

# No name in the library can meet one of a program's.
[[ -z $(nm -g --defined-only "$prefix/lib/libyoke-offload.a" | awk 'NF == 3 && $3 !~ /^yoke_/') ]]

echo 'char big[250 << 10]; int main(void) { return big[0]; }' >big.c
refuses "256 KB local store" "$yoke" cc --api offload-core big.c -o big
"$yoke" cc big.c -o plain
refuses "--api offload-core" ./host plain
refuses "name of a C variable" "$yoke" embed 'a;b' plain out.o
refuses "the image itself" "$yoke" embed core plain ./plain
refuses "not a program" "$yoke" embed core core.c out.o

# A big-endian ELF header for machine 23, and one segment.
printf '%b' '\x7fELF\1\2\1\0\0\0\0\0\0\0\0\0' '\0\2\0\x17\0\0\0\1\0\0\0\0\0\0\0\x34\0\0\0\0\0\0\0\0' \
    '\0\x34\0\x20\0\1\0\x28\0\0\0\0' '\0\0\0\1\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\4\0\0\0\4\0\0\0\5\0\0\0\4' >spu
refuses "we do not run SPU binaries" "$yoke" embed core spu out.o
refuses "we do not run SPU binaries" "$yoke" exec ./spu
refuses "we do not run SPU binaries" ./host spu
[[ ! -e out.o ]]
