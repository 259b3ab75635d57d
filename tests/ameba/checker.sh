#!/bin/bash
# Under the cache checker, correct programs get no report, and an omitted call gets one with both lines.
# shellcheck source=tests/ameba/common.sh
source "$(dirname "$0")/common.sh"

is_clean() {
    expect 0 yoke run --check-caches
    holds out "$1"
    equals err </dev/null
}

# reports OMISSION TEXT COMMENT...: the report names the lines of caches.c that have those comments.
reports() {
    with "$1"
    fails "$2" yoke run --check-caches
    for comment in "${@:3}"; do
        holds err "caches.c:$(grep -nF "/* $comment */" "$sources/caches.c" | cut -d: -f1)"
    done
}

board
build ../../examples/ameba/example_idma.c --instrument
is_clean energy
build heaps.c --instrument
is_clean DTCM0
build kernel.c --instrument
is_clean "the last task"
build caches.c --instrument
is_clean passed

reports writeback "never written back" "the store" "the hand-over"
reports invalidate "stale" "the load" "the way back"
reports wait "DMA owns" "the early store" "the hand-over"

with board
build idma.c --instrument
is_clean passed
