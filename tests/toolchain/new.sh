#!/bin/bash
# yoke new never overwrites, and leaves nothing behind when it fails. install.sh runs what it makes.
source=$(realpath "$(dirname "$0")/../..")
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

expect 2 "name the project's folder" yoke new
expect 2 'Too many arguments' yoke new one two
expect 1 'cannot make no/such' yoke new no/such
expect 1 'Not a directory' yoke new main.c

odd="it's \$(odd): #1"
mkdir "$odd"
echo mine >"$odd/notes"
expect 0 'make run' yoke new "$odd"
expect 0 'received: Hello from CORE' make -C "$odd" run
expect 0 mine cat "$odd/notes"

for name in yoke.yaml host.c core.c Makefile makefile GNUmakefile host core; do
    mkdir "has-$name" "link-$name"
    echo mine >"has-$name/$name"
    ln -s ../elsewhere "link-$name/$name"
    for folder in "has-$name" "link-$name"; do
        expect 1 "$folder/$name exists already" yoke new "$folder"
        [[ $(ls -A "$folder") == "$name" ]] || fail "wrote into $folder"
    done
    [[ $(<"has-$name/$name") == mine && ! -e elsewhere ]] || fail "overwrote $name"
done

install -D "$build/bin/yoke" damaged/bin/yoke
install -Dt damaged/share/yoke/template "$source"/examples/hello/{yoke.yaml,host.c}
expect 1 'install again' damaged/bin/yoke new half
[[ ! -e half ]] || fail 'left half a project'
