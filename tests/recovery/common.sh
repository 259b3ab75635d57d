# shellcheck shell=bash
# Sourced by a test whose arguments are the build folder and the subject's target.
sources=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=../cli/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../cli/common.sh"
target=$1
cp "$build/tests/recovery/subject-$target" subject
subject="target: $target, program: ./subject"
export DSP="name: DSP, $subject"

# place FUNCTION: how a report names the line that is marked for it.
place() {
    local source=$sources/subject.c
    echo "in $1 at $source:$(grep -n "PLACE $1 " "$source" | cut -d: -f1)"
}
