#!/bin/bash
# Usage: radar.sh YOKE TARGET
# Follows the commands at the top of the example's yoke.yaml.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh" "$1" radar

follow_commands "$2" | tee output
(($(grep -c ' 64 of 64 pulses ' output) == 3))
