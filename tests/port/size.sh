#!/bin/sh
# size.sh LINK-MAP: prints the flash and RAM of size.c. Fails if the library is over its limit or malloc is linked.
# The library misses its target. The limit lies just above what it takes, so that it cannot grow unnoticed.
exec awk -v target=4800 -v limit=6500 -f "$(dirname "$0")/size.awk" "$1"
