#!/bin/bash
# Tasks and what they wait for, on one core.
# shellcheck source=tests/bios/common.sh
source "$(dirname "$0")/common.sh"

expect 0 yoke exec "$programs/kernel"
equals out <<<"the last task ends the program"
