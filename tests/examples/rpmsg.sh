#!/bin/bash
# Usage: rpmsg.sh YOKE TARGET
# Follows the commands at the top of the example's yoke.yaml, in a copy of its folder.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh" "$1" rpmsg

[[ $(follow_commands "$2") == HELLO ]]
