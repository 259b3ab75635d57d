#!/bin/bash
# The man page and the completion know every command and option.
source=$(realpath "$(dirname "$0")/../..")
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

"$source/packaging/write-manual" yoke | diff "$source/packaging/yoke.1" - ||
    fail "the man page is out of date; run: cmake --build $build --target manual"
LC_ALL=C MANWIDTH=500 man --warnings -l "$source/packaging/yoke.1" >manual 2>warnings
expect 0 '' cat warnings

# shellcheck source=../../packaging/completion.bash
. "$source/packaging/completion.bash"
# offered WORD...: what Tab offers at the end of `yoke WORD...`.
offered() {
    COMP_WORDS=(yoke "$@")
    COMP_CWORD=$#
    (set +eu && _yoke && echo " ${COMPREPLY[*]} ")
}
offers() {
    [[ $(offered "${@:2}") == " $1 " ]] || fail "yoke ${*:2}: expected '$1', got '$(offered "${@:2}")'"
}

commands=$(sed -nE 's/^ *\{"([a-z]+)", command_[a-z]+, ".*/\1/p' "$source/src/cli/main.c" | xargs)
offers "$commands" ''
for command in $commands; do
    expect 0 "yoke $command " cat manual
    for option in $(yoke "$command" --help | grep -oE '^ {2,6}(-[a-zA-Z], )?--[a-z-]+' | grep -oE -- '--.*'); do
        expect 0 " $option " offered "$command" -
        [[ $option == --usage ]] || expect 0 "$option" cat manual
    done
done

offers '' start ''
echo 'cores: [{name: HOST}, {name: DSP0}, {name: DSP1}]' >yoke.yaml
echo 'cores: [{name: HOST}, {name: OTHER}]' >'other file.yaml'
offers 'DSP0 DSP1 HOST' start ''
offers 'DSP0 DSP1' log --follow D
offers 'DSP0 DSP1' cc --core D
offers 'DSP0 DSP1' run --gdb = D
offers 'DSP0 DSP1 HOST' run --gdb =
offers 'HOST OTHER' stop -f 'other\ file.yaml' ''
offers 'OTHER' restart --file = "'other file.yaml'" O
YOKE_SYSTEM='other file.yaml' offers 'HOST OTHER' stop ''
offers 'm33 native rv32' cc --target ''
offers 'spe spu' cc --api sp
offers 'run restart' help r
offers '' stop -f ''
offers '' run -- --
offers '' cc ''
offers topology bench to
offers yoke-batch bench one-way yoke-b
offers trip-4k bench -r 3 trip-4
offers --cores bench topology --c
offers '' bench topology ''
