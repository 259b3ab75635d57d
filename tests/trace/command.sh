#!/bin/bash
# command.sh BUILD native: lost records, threads, names, signals and mistakes.
# shellcheck disable=SC2016
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
cp "$build/tests/trace/"{writers,tasks} .

alone() {
    system 'name: HOST, program: ./writers'
    echo "limits: {${1:-}}" >>yoke.yaml
}

# Whatever is overwritten is counted, what is kept is whole, and the newest record is among it.
alone 'trace: 1K'
expect 0 'raise `limits: {trace: SIZE}`' yoke trace -- flood 3000000
shows 'named("i"; "records lost before this") | length > 0'
shows '[events("i")[] | select(.cat == "user")] as $marks | ($marks | map(.args.value)) as $values |
    $values == ($values | unique) and $values[-1] == 2999999 and ($marks | length) + .yoke.lost == 3000000 and
    ($marks | all(.name == if .args.value % 2 == 1 then "an odd one, with a long name" else "even" end))'

# The export's memory does not grow with the trace.
alone 'trace: 64M, trace_rings: 4'
mkfifo pipe
yoke trace -o pipe -- flood 1000000 2>remarks &
{
    head -n 990000 >/dev/null
    held=$(awk '/RssAnon/ {print $2}' /proc/$!/status)
    ((held < 16000)) || fail "the export holds $held KiB"
    tail -n 1 | grep -q '"lost":0,'
} <pipe
ends_with 0 $!
grep -q 'exporting, 50%' remarks
grep -q 'exporting, 100%' remarks

alone 'trace_rings: 8'
expect 0 'raise `limits: {trace_rings: N}`' yoke trace -- threads 12
shows '(named("i"; "here") | length) as $kept | $kept <= 8 and $kept + .yoke.lost_without_ring >= 12'
yoke trace -- relay 24 2>/dev/null
shows 'named("i"; "here") | map(.tid) | unique | length > 8'

alone
yoke trace -- names 2>/dev/null
is_sound
shows 'events("i") | length == 123 and all(.name == ("x" * ([.args.value, 120] | min) // ""))'
shows 'events("B") | map(.name | gsub(" "; "")) == ["??", "é", "é", "é", "é😀"]'

system 'name: HOST, program: ./tasks'
yoke trace 2>/dev/null
shows '[events("B"), events("i") | map([.name, .tid]) | sort] | .[0] == .[1] and .[0][0][1] != .[0][1][1]'

# The status is the system's. A system that cannot start leaves the earlier trace alone.
program fails './writers flood 1; exit 7'
system 'name: HOST, program: ./fails'
expect 7 'records in trace.json' yoke trace
cp trace.json earlier.json
system 'name: HOST, program: ./missing'
expect 1 missing yoke trace
cmp trace.json earlier.json
expect 1 'cannot write nowhere/trace.json: No such file' yoke trace -o nowhere/trace.json
expect 1 'cannot write .: Is a directory' yoke trace -o .
expect 2 "--duration takes seconds" yoke trace -d soon
expect 2 'arguments for HOST go after --' yoke trace stray
alone
expect 1 'cannot write /dev/full: No space left' yoke trace -o /dev/full -- flood 1000

# A signal ends a system that the command started, and only the recording of any other.
pair 'ping, 0, 1'
yoke trace -d 0.2 >/dev/null 2>&1
is_down 2>/dev/null
rm trace.json
yoke trace >/dev/null 2>&1 &
eventually holds '.queues | length == 2'
kill -TERM $!
ends_with 143 $!
is_down 2>/dev/null
is_sound

yoke up
expect 1 'is running already' yoke trace -- ping
for signal in KILL TERM; do
    rm -f remarks
    yoke trace -o "$signal.json" >/dev/null 2>remarks &
    eventually grep -q recording remarks
    expect 1 'another `yoke trace` is recording' yoke trace
    kill -$signal $!
    wait $! 2>/dev/null || [[ $signal == KILL ]]
done
jq -e .traceEvents TERM.json >/dev/null
rm remarks
yoke trace >/dev/null 2>remarks &
eventually grep -q recording remarks
yoke down
ends_with 0 $!
is_sound
[[ $(find . -name '*.part' -o -name '.yoke-spool*') == '' ]] || fail "files were left behind"
