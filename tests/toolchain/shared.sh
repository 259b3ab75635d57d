#!/bin/bash
# What libyoke.so exports, and what links with it.
source=$(realpath "$(dirname "$0")/../..")
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

# declared HEADER...: the functions that these headers themselves declare, as the compiler sees them.
declared() {
    local header
    for header; do
        gcc -I"$build/include" -S -o /dev/null -aux-info declarations -x c "$header"
        { grep -F "/* $header:" declarations || true; } | sed -nE 's/^.*\*\/ extern [^(]*\b(yoke_\w+) \(.*/\1/p'
    done | sort -u
}

# Offload has a library for each side.
for pair in offload:offload offload_core:offload-core; do
    declared "$build/include/yoke/${pair%:*}.h" >wanted
    [[ -s wanted ]] || fail "found no function in ${pair%:*}.h"
    nm --defined-only -j "$build/lib/libyoke-${pair#*:}.a" | sort -u >defined
    expect 0 '' comm -23 wanted defined
done
mapfile -t headers < <(find "$build/include/yoke/" -name '*.h' ! -name offload.h ! -name offload_core.h)
declared "${headers[@]}" >public
grep -qx yoke_queue_put public || fail 'found no declarations'
nm -D --defined-only "$build/lib/libyoke.so" | awk '$2 != "A" { print $3 }' >exported
expect 1 '' grep -v @@YOKE_ exported
sed -n 's/@@YOKE_[0-9.]*$//p' exported | sort | diff public - || fail 'the exports are not those of the headers'

link=(-I"$build/include" -L"$build/lib" "-Wl,-rpath,$build/lib")
expect 0 '' gcc main.c "${link[@]}" -Wl,--whole-archive -lyoke-offload -Wl,--no-whole-archive -lyoke -lelf -o offload
expect 0 'timeout: ' ./offload

# The scheduler could not replace the library's waits, so a task would stop all others. It must not link.
for interface in ameba bios; do
    expect 1 'undefined reference' gcc main.c "${link[@]}" -Wl,--undefined=yoke_task_create -lyoke-$interface -lyoke
done
expect 0 '' yoke cc main.c -lyoke -o static
[[ $(readelf -d static) != *libyoke.so* ]] || fail 'yoke cc mixed the two libraries'

# Another language would load it like this.
echo 'cores: [{name: HOST}]' >yoke.yaml
cat >load.c <<'END'
#include <dlfcn.h>
#include <stdio.h>
int main(int count, char **arguments)
{
    void *library = dlopen(arguments[count - 1], RTLD_NOW);
    if (!library)
        return puts(dlerror()), 1;
    int (*attach)(void) = dlsym(library, "yoke_attach");
    printf("attach gave %d\n", attach());
    return dlclose(library);
}
END
gcc load.c -o load
expect 0 'attach gave 0' env PATH=/nowhere ./load "$build/lib/libyoke.so"

# It sees the table of memories that is linked into the program.
printf 'board: ameba-lite\ncores: [{name: DSP, target: native, program: ./tiers}]\n' >tiers.yaml
cat >tiers.c <<'END'
#include <yoke/tier.h>
int main(void)
{
    const yoke_memory *memory = yoke_memory_find("DTCM0");
    return !memory || yoke_memory_of(yoke_tier_alloc(memory, 64)) != memory;
}
END
expect 0 '' yoke cc -f tiers.yaml --core DSP tiers.c "$build/lib/libyoke.so" -o tiers
expect 0 'U yoke_tier_alloc@' nm -D tiers
expect 0 '' yoke run -f tiers.yaml

# The cache checker cannot reach into it, and must say so.
cp "$source"/examples/hello/{yoke.yaml,host.c,core.c} .
echo 'regions: [{name: SR0, size: 1M, cached: true}]' >>yoke.yaml
gcc host.c "${link[@]}" -lyoke -o host
yoke cc --instrument core.c -o core
expect 0 'received: Hello from CORE' yoke run
expect 0 'core HOST was NOT checked' yoke run --check-caches
