#!/bin/sh
# size.sh LINK-MAP: prints the flash and RAM of size.c. Fails if the library is over its limit or malloc is linked.
exec awk -v limit=4800 -f "$(dirname "$0")/size.awk" "$1"
