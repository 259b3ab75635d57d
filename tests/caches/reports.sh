#!/bin/bash
# Each mistake gives one report with both lines, and its correction none.
here=$(dirname "$(realpath "$0")")
# shellcheck source=../toolchain/common.sh
. "$here/../toolchain/common.sh"
unset YOKE_CORE

# system HOST-PROGRAM DSP-PROGRAM CASE right|wrong [CACHED]
system() {
    cat >yoke.yaml <<END
cores:
  - {name: HOST, program: ./$1, args: [$3, $4]}
  - {name: DSP, program: ./$2, args: [$3, $4]}
regions:
  - {name: SR0, size: 64K, cached: ${5:-true}}
  - {name: DATA, size: 4K, cached: true, heap: false, line: 64}
END
}

place() {
    echo "mistakes.c:$(grep -n "/\* $1 \*/" "$here/mistakes.c" | cut -d: -f1) "
}

# reports CASE TITLE [SEEN]: SEEN is what DSP reads after the mistake, in place of 7.
reports() {
    system checked checked "$1" wrong "${cached:-true}"
    local status=0 report
    yoke run --check-caches >out 2>errors || status=$?
    mapfile -t report <errors
    [[ $status == 1 && ${report[0]} == "yoke: cache error: $2"* && ${report[1]} == *"$(place "$1 now")"* &&
        ${report[2]} == *"$(place "$1 earlier")"* && ${report[4]} == *": 1 report" ]] ||
        fail "$1: status $status and: $(cat errors)"
    [[ -z ${3:-} || $(<out) == "[DSP] seen $3" ]] || fail "$1: $(<out)"
    expect 0 "[DSP] seen ${3:+7}" yoke run # without the checker the mistake does not show

    system checked checked "$1" right "${cached:-true}"
    expect 0 "[DSP] seen ${3:+7}" yoke run --check-caches
    for seed in 1 2; do
        expect 0 "[DSP] seen ${3:+7}" yoke run --check-caches --evict $seed
    done
}

yoke cc --instrument -O2 -c "$here/mistakes.c"
yoke cc -g -fsanitize=thread -I"$here/../../src" -include model/library_hooks.h -c "$here/engine.c"
yoke cc --instrument -no-pie mistakes.o engine.o -o checked
reports stale "read of stale data, at DATA + 0x0" 0
reports twice "read of stale data" 0
reports copied "read of stale data" 0
reports polled "read of stale data"
reports unwritten "write never written back before hand-over" 0
reports shared "two cores dirty one cache line, at DATA + 0x4"
reports overwritten "two cores dirty one cache line, and" 0
reports dropped "invalidate drops dirty data" 0
reports sent "buffer touched after it was sent"
cached=false reports sent "buffer touched after it was sent"
reports streamed "buffer touched after it was sent"
reports early "buffer touched while DMA owns it"
reports fed "write never written back before hand-over to DMA, at FAR + 0x0" 0
reports filled "read of stale data, at FAR + 0x0" 0

# Code without hooks gets no reports, but the cache all the same.
yoke cc -O2 -c "$here/mistakes.c"
yoke cc --instrument -no-pie mistakes.o engine.o -o unhooked
yoke cc mistakes.o -Wl,--defsym=engine_start=0,--defsym=engine_wait=0 -no-pie -o plain
for program in unhooked plain; do
    for mistake in stale unwritten overwritten; do
        system $program $program $mistake wrong
        expect 0 "[DSP] seen 0" yoke run --check-caches
        system $program $program $mistake right
        expect 0 "[DSP] seen 7" yoke run --check-caches --evict 1
    done
done
system plain checked stale wrong
expect 1 "core HOST was not built with" yoke run --check-caches
expect 1 "written by code that is not instrumented" yoke run --check-caches

# A plain program without symbols cannot be given a cache.
strip plain
system plain plain stale wrong
expect 1 "nothing was checked" yoke run --check-caches
system plain checked stale right
expect 0 "core HOST was NOT checked" yoke run --check-caches

cat >main.cpp <<'END'
#include <algorithm>
#include <atomic>
#include <cstring>
#include <iostream>
#include <string>
int main(int argc, char **argv)
{
    std::atomic<int> count{argc};
    std::string text(argv[0], std::strlen(argv[0]));
    std::cout << ++count << text << '\n';
}
END
yoke cc --instrument -O2 main.cpp -o main
expect 0 2./main ./main
for api in syslink ipc3; do
    yoke cc --instrument --api $api main.c -o main
    expect 0 timeout ./main
done
expect 1 "is for native programs" yoke cc --instrument --target m33 main.c
expect 2 "--evict needs --check-caches" yoke run --evict 1
expect 2 "--evict takes a seed" yoke run --check-caches --evict 0
