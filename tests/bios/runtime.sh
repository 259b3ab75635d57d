#!/bin/bash
# XDC's modules, and the ways in which a program ends.
# shellcheck source=tests/bios/common.sh
source "$(dirname "$0")/common.sh"

expect 7 yoke exec "$programs/runtime" modules
sed -i -E 's/[^ ]*runtime\.c:[0-9]+/HERE/' out
equals out <<'END'
Server: ERROR: HERE: failed with -3
Server: --> serve
Server: 1 2 3 4 5 six
Server: HERE: informed
Server: user 2
Server: always
Server: 1 2 3
Server: 1 2 3 4
Server: 1 2 3 4 5
Server: HERE: 1 2 3 4 5
Server: WARNING: HERE: 1 2 3 4 5
Server: ERROR: HERE: 1 2 3 4 5
out of order
12 cores
34 cores
exit handler: 7
END

# fails CASE TEXT
fails() {
    run yoke exec "$programs/runtime" "$1"
    ((status != 0 && status != 124)) || fail "$1: status $status"
    holds err "$2"
}
fails abort "the reason"
fails assert "assertion failure: count == 0"
fails error "out of memory"
fails pend "Semaphore_pend: cannot wait in an interrupt"
fails null "Semaphore_post: the handle is NULL"
if [ "$target" != native ]; then
    fails overflow "stack overflow"
    fails fault "at pc 0x"
fi
