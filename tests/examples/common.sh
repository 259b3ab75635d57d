# shellcheck shell=bash
# Usage: source common.sh YOKE EXAMPLE
# Moves to a scratch folder that holds the example's sources, with that yoke first on PATH.
PATH=$(dirname "$1"):$PATH
example=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../../examples/$2")
# shellcheck source=../port/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../port/common.sh"
cp "$example"/{*.[ch],yoke.yaml} .

# follow_commands TARGET: runs the commands at the top of yoke.yaml, after changing the target that it names.
follow_commands() {
    sed -i -E "s/target: (native|rv32)/target: $1/" yoke.yaml
    sed -n 's/^#   yoke /yoke /p' yoke.yaml | bash -e
}
