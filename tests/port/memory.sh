#!/bin/bash
# memory.sh TARGET BUILD-FOLDER: runs memory_host.c against memory_core.c, with regions that fill the window.
# shellcheck source=tests/port/common.sh
source "$(dirname "$0")/common.sh"

declare -A filler=([rv32]=450M [m33]=12M)
ln -s "$2/port-memory" .
cat >yoke.yaml <<END
cores:
  - {name: HOST, program: ./port-memory}
  - {name: CORE, target: $1}
regions:
  - {name: SR0, size: ${filler[$1]}}
  - {name: SR1, size: 4K, heap: false}
END
expect 0 yoke run -- "$2/port-memory-$1.elf"
