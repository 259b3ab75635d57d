#!/bin/sh
# The Cell SDK's commands as `yoke` commands. It is installed under each name in libexec/yoke/cell/.
set -eu
name=${0##*/}
yoke=$(dirname "$(readlink -f "$0")")/../../../bin/yoke

if [ "$name" = elfspe ]; then
    if [ $# -eq 0 ]; then
        echo "Usage: elfspe PROGRAM [ARGS]" >&2
        exit 1
    fi
    exec "$yoke" exec -- "$@"
fi

case $name in
*-ar) exec ar "$@" ;;
esac

# Leaves out the options that choose or tune a Cell processor, or pack an image for its store.
target=${YOKE_SPU_TARGET:-native}
for argument; do
    shift
    case $argument in
    -m32 | -m64 | -maltivec | -mabi=altivec | -mcpu=cell | -mtune=cell* | -march=cell*) ;;
    -mstdmain | -mbranch-hints | -mdual-nops* | -msafe-dma | -munsafe-dma | -mwarn-reloc | -merror-reloc) ;;
    -Wl,-N) ;;
    *) set -- "$@" "$argument" ;;
    esac
done

case $name in
spu-gcc) exec "$yoke" cc --target "$target" --api spu "$@" ;;
ppu*-gcc) exec "$yoke" cc --api spe "$@" ;;
esac

# What is left of embedspu's options is for a compiler, which `yoke embed` does not need.
while [ $# -gt 3 ] && [ "${1#-}" != "$1" ]; do shift; done
if [ $# -ne 3 ]; then
    echo "Usage: $name [FLAGS] SYMBOL IMAGE OUT.o" >&2
    exit 1
fi
"$yoke" embed -- "$@" || exit 1
