#!/bin/bash
# A storm of interrupts on a busy task.
# shellcheck source=tests/bios/common.sh
source "$(dirname "$0")/common.sh"

cat >yoke.yaml <<END
cores:
  - {name: HOST, program: '$built/bios-storm-host'}
  - {name: DSP, target: $target, program: '$programs/storm'}
END
expect 0 yoke run
cat out
