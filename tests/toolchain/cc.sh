#!/bin/bash
# yoke cc, and the choice of command.
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

expect 0 'yoke 0.' yoke --version
expect 2 "did you mean 'check'" yoke chekc
[[ $(yoke frobnicate 2>&1) != *"did you mean"* ]] || fail "it suggests a command that is nothing like the word"
expect 2 'Usage: yoke COMMAND' yoke
for command in $(yoke --help | awk '/^  [a-z]/ { print $1 }'); do
    expect 0 "Usage: yoke $command" yoke "$command" --help
done

for target in native "$@"; do
    cc=(yoke cc --target "$target")
    expect 0 '' "${cc[@]}" -std=c11 -Wall -Wextra -Wpedantic main.c -o "$target"
    expect 0 '' "${cc[@]}" -c -MMD main.c -o "$target.o"
    expect 0 '' "${cc[@]}" "$target.o" -lm -o "$target.linked"
    expect 0 '' "${cc[@]}" -x c - -o "$target.piped" <main.c
    expect 0 '' "${cc[@]}" -S main.c
    expect 0 'yoke_error_text' "${cc[@]}" -E main.c
    expect 0 'yoke/yoke.h' "${cc[@]}" -M main.c
    expect 0 'gcc version' "${cc[@]}" -v
    [[ $("${cc[@]}" -### -c main.c 2>&1) != *"-L$build"* ]] || fail "-c got link flags for $target"

    echo "cores: [{name: A}, {name: B, target: $target}]" >other.yaml
    expect 0 '' yoke cc main.c --core=B -f other.yaml -o by-core
    expect 0 "by-core: $target" yoke check -f other.yaml B=by-core
done
expect 0 'timeout: ' ./native
expect 0 'timeout: ' ./native.linked
expect 0 '' yoke cc -shared -fPIC main.c -o library.so

cat >main.cpp <<'END'
#include <iostream>
#include <yoke/yoke.h>
extern "C" int answer(void);
int main() { std::cout << answer() << ' ' << yoke_error_text(0) << '\n'; }
END
echo 'int answer(void) { int new = 42; return new; }' >answer.c
expect 0 '' yoke cc main.cpp answer.c -o 'mixed program'
expect 0 '42 ' './mixed program'

echo 'int broken(' >broken.c
expect 1 'broken.c:1' yoke cc -c broken.c
[[ $(yoke cc -c broken.c 2>&1) != *apt-get* ]] || fail 'a syntax error was blamed on a package'
expect 1 'missing filename' yoke cc main.c -o
expect 2 'nothing to compile' yoke cc
expect 2 '--target needs a value' yoke cc main.c --target
expect 2 'not both' yoke cc --core A --target m33 main.c
expect 1 "did you mean 'rv32'" yoke cc --target rv64 main.c
expect 1 "no core 'b'; did you mean 'B'" env YOKE_SYSTEM=other.yaml yoke cc --core b main.c
expect 1 'yoke.yaml: No such file' yoke cc --core B main.c
expect 1 "no interface 'unheard-of'" yoke cc --api unheard-of main.c

mkdir tools
bare=(env "PATH=$scratch/tools" "$build/bin/yoke" cc)
expect 1 'install gcc ' "${bare[@]}" main.c
expect 1 'gcc-riscv64-unknown-elf' "${bare[@]}" --target rv32 -c main.c
expect 1 'gcc-arm-none-eabi' "${bare[@]}" --target m33 main.c
printf '#!/bin/sh\necho "cannot read spec file" >&2\nexit 1\n' >tools/arm-none-eabi-gcc
chmod +x tools/arm-none-eabi-gcc
expect 1 'the C library for arm-none-eabi-gcc' "${bare[@]}" --target m33 -c main.c
expect 1 'picolibc-arm-none-eabi' "${bare[@]}" --target m33 -c main.c
