#!/bin/bash
# Objects in place, and their accessors.
# shellcheck source=tests/bios/common.sh
source "$(dirname "$0")/common.sh"

expect 3 yoke exec "$programs/objects"
equals out <<<"done"
