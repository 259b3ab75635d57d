#!/bin/bash
# The README's program builds and prints what the README shows, on every target.
readme=$(realpath "$(dirname "$0")/../../README.md")
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

# block FIRST: the README's code block that starts with this line.
block() {
    awk -v first="$1" '$0 == first { inside = 1 } inside && /^```/ { exit } inside' "$readme"
}

block '/* host.c */' >host.c
block '/* core.c */' >core.c
transcript=$(block '$ yoke cc host.c -o host')
commands=$(sed -n 's/^\$ //p' <<<"$transcript")
shown=$(grep -v '^\$ ' <<<"$transcript") || fail 'the README shows no output'

expect 0 '' yoke cc -Wall -Wextra -Wconversion -c host.c core.c
for target in native "$@"; do
    block '# yoke.yaml' | sed "s/target: native/target: $target/" >yoke.yaml
    output=$(bash -ec "$commands" 2>&1) || fail "$target: $output"
    [[ $output == "$shown" ]] || fail "$target: expected '$shown', got: $output"
done
