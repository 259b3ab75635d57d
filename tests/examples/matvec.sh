#!/bin/bash
# Usage: matvec.sh YOKE TARGET
# Follows the commands at the top of the example's yoke.yaml, then runs it without --timing.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh" "$1" matvec

follow_commands "$2" | tee timed
# 384 KiB at 430 MB/s
(($(sed -n 's/.*double-buffered: \([0-9]*\) us.*/\1/p' timed) >= 900))
yoke run | grep 'the results agree'
