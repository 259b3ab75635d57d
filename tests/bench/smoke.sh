#!/bin/bash
# Runs every row of a benchmark command briefly. Each checks its payloads, so this tests results and never speed.
# Usage: smoke.sh COMMAND...
set -euo pipefail

(($(nproc) >= 2)) || exit 77
report=$("$@" --rounds 1 --time 1)
echo "$report"
grep -q '^Targets' <<<"$report"
