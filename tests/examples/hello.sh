#!/bin/bash
# Usage: hello.sh YOKE TARGET
# Follows the commands at the top of the example's yoke.yaml, in a copy of its folder.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh" "$1" hello

(($(wc -l <host.c) < 40 && $(wc -l <core.c) < 40))
follow_commands "$2" >output
diff <(LC_ALL=C sort output) - <<'END'
[CORE] received: Hello from HOST
received: Hello from CORE
END
