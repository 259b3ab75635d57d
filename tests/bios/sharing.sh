#!/bin/bash
# Gates, heaps, lists and requests among tasks and interrupts.
# shellcheck source=tests/bios/common.sh
source "$(dirname "$0")/common.sh"

expect 0 yoke exec "$programs/sharing"
equals out <<<"done"
