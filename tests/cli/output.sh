#!/bin/bash
# How the cores' output gets through yoke run.
# shellcheck disable=SC2016 # the cores expand their own variables
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

# HOST's bytes are untouched; the others' come as whole lines, the last one too.
system 'name: HOST, program: /bin/cat'
cmp <(yoke run <actor) actor
program pieces 'printf "a\r"; printf "b\n\nerror\n" >&2; printf unfinished'
system 'name: DSP, program: pieces'
cmp <(yoke run) <(printf '[DSP] %s\n' $'a\rb' '' error unfinished)
program long 'head -c 100000 /dev/zero | tr "\0" x'
system 'name: DSP, program: long'
[[ $(yoke run | tr -cd x | wc -c) == 100000 ]] || fail 'a long line lost bytes'

# A printf needs no fflush.
system 'name: DSP, program: actor, args: [say, prompt, await, go]'
yoke run >out &
eventually grep -Fx '[DSP] prompt' out
touch go
ends_with 0 $!

# A reader that does not read holds the cores back, but not the supervisor, and loses nothing.
system 'name: A, program: /usr/bin/seq, args: [300000]' 'name: B, program: /usr/bin/seq, args: [300000]'
yoke run | { ./actor await read && cat >out; } &
eventually sh -c 'yoke log | grep 000'
holds '[.cores[].state] == ["running", "running"]'
touch read
wait
for core in A B; do
    cmp <(sed -n "s/^\[$core\] //p" out) <(seq 300000)
done

system 'name: DSP, program: /usr/bin/yes'
yoke run > >(./actor await leave) &
eventually sh -c 'yoke log | grep y'
yoke down
touch leave
[[ $(yoke run | head -n 1 || true) == '[DSP] y' ]] || fail 'no line before the pipe broke'
system 'name: DSP, program: actor, args: [say, lost]'
expect 1 'No space left' sh -c 'yoke run >/dev/full'

# A child that yoke only inherited is not the cores' orphan.
bash -c 'exec yoke run > >(./actor await late; cat >kept)'
touch late
eventually grep lost kept
