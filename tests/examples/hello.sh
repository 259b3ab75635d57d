#!/bin/bash
# Usage: hello.sh YOKE TARGET
# Follows the commands at the top of the example's yoke.yaml, in a copy of its folder.
set -euo pipefail

PATH=$(dirname "$1"):$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp "$(dirname "$0")"/../../examples/hello/{host.c,core.c,yoke.yaml} "$work"
cd "$work"
unset YOKE_SYSTEM

(($(wc -l <host.c) < 40 && $(wc -l <core.c) < 40))
sed -i "s/target: native/target: $2/" yoke.yaml
sed -n 's/^#   yoke /yoke /p' yoke.yaml | bash -e >output
diff <(LC_ALL=C sort output) - <<'END'
[CORE] received: Hello from HOST
received: Hello from CORE
END
