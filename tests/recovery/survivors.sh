#!/bin/bash
# Runs host.c beside the subject, under yoke up.
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

system "name: HOST" "$DSP, restart: on-failure"
echo "regions: [{size: 1M}, {size: 64K}]" >>yoke.yaml
yoke up
"$build/tests/recovery/recovery-host" || {
    yoke log
    exit 1
}
