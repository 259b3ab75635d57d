#!/bin/bash
# native.sh TARGET: the native API over the cache model.
# shellcheck source=tests/counters/common.sh
source "$(dirname "$0")/common.sh"

build modelled.c
expect 0 yoke exec ./program
build tasks.c --api bios
expect 0 yoke exec ./program
expect 0 yoke exec ./program often
