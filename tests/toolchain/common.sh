# shellcheck shell=bash
# Sourced by a test whose arguments are the build folder and the firmware targets that were built.
# It runs in a scratch folder that holds main.c, with the firmware targets left in "$@".
set -euo pipefail
build=$1
shift
PATH=$build/bin:$PATH
unset YOKE_SYSTEM
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

cat >main.c <<'END'
#include <stdio.h>
#include <yoke/yoke.h>
int main(void)
{
    printf("timeout: %s\n", yoke_error_text(YOKE_ERROR_TIMEOUT));
    return 0;
}
END

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# expect STATUS TEXT COMMAND...: the command ends with that status and prints the text, or with '' nothing.
expect() {
    local status=0 output
    output=$("${@:3}" 2>&1) || status=$?
    if ((status != $1)) || [[ $output != *"$2"* || (-z $2 && -n $output) ]]; then
        fail "${*:3}: expected status $1 and '$2', got $status and: $output"
    fi
}
