#!/bin/bash
# Events, messages and timeouts from outside a busy task.
# shellcheck source=tests/bios/common.sh
source "$(dirname "$0")/common.sh"

cat >yoke.yaml <<END
cores:
  - {name: HOST, program: '$built/bios-host'}
  - {name: DSP, target: $target, program: '$programs/preemption'}
END
expect 0 yoke run
holds out "all rounds answered"
if grep -vE '^(\[DSP\] (line [0-9]+ of the busy task|round [0-9]+)|all rounds answered)$' out; then
    fail "System_printf was interrupted"
fi
