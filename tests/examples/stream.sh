#!/bin/bash
# Usage: stream.sh YOKE TARGET
# Follows the commands at the top of the example's yoke.yaml, then sends an empty file and one of many laps.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh" "$1" stream

follow_commands "$2"
cmp host.c copy

: >empty
seq 300000 >long
for file in empty long; do
    yoke run -- "$file" "$file.copy"
    cmp "$file" "$file.copy"
done
