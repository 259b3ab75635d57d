#!/bin/bash
# timeline.sh BUILD TARGET: what a trace shows of a system with a core of that target.
# shellcheck disable=SC2016
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

pair 'tour, 20'
yoke trace >report 2>remarks
is_sound
grep -q '^yoke: [0-9]* records in trace.json, 0 lost$' remarks
grep -Eq '^ +answers +queue +20( +[0-9.]+){5}$' report
grep -Eq '^ +answers +DSP +HOST( +[0-9.]+){5}$' report
grep -qF '"requests \"\u001B[2J"' report
shows 'named("M"; "process_name") | map(.args.name) == ["HOST", "DSP", "supervisor"]'
shows '.yoke.latencies | map([.name, .kind, .puts, .count]) | sort == [["answers", "queue", 20, 20],
    ["event 5 from HOST to DSP", "event", 20, 20], ["requests \"\u001b[2J", "queue", 21, 21],
    ["samples", "stream", 20, 20], ["video", "frames", 20, 20]]'
shows 'events("s") | length == 101'
shows 'named("B"; "a \"name\" with \\, \n, </script> and \u00e9") | on(1) | length == 20'
shows 'named("C"; "level") | map(.args.value) == [range(0; -20; -1)]'
shows 'named("b"; "DMA 0") | on(1) | length == 20 and all(.args.bytes == 256)'
shows '(named("b"; "DMA 0") | map(.id)) == (named("e"; "DMA 0") | map(.id))'
shows '[named("b"; "hold turn"), named("e"; "hold turn") | length] == [20, 20]'
shows 'named("X"; "doorbell") | on(0) | any(.args.to == "DSP")'
shows '[named("X"; "asleep"), named("X"; "wake-up") | on(1) | length] | min > 0'
# One clock: DSP does each round's work within HOST's span for it.
shows '[(events("B"), events("E") | on(0)), named("C"; "level") | map(.ts)] | transpose |
    length == 20 and all(.[0] < .[2] and .[2] < .[1])'
# The percentiles are those of the arrows.
shows '([named("s"; "answers"), named("f"; "answers")] | transpose | map((.[1].ts - .[0].ts) * 1000) | sort) as $all |
    latency("answers") | (.max - $all[19] | fabs) < 1 and (.p50 - $all[9] | fabs) <= $all[9] / 100 + 1'

# A reader that is busy is not one that is slow to wake.
pair late
yoke trace >/dev/null 2>&1
shows 'latency("requests") | .worst.handling >= 190e6 and .worst.from == "HOST" and .worst.to == "DSP"'

pair crash 'restart: on-failure'
yoke trace >/dev/null 2>&1
is_sound
shows 'named("i"; "last words") | length == 1 and .[0].args.value == 42'
shows 'events("E") | map(.args.unfinished) == [true]'
shows 'named("i"; "last words")[0] as $last | named("X"; "put answers")[0] | .ts > $last.ts and .tid != $last.tid'

# A running system is on its fast paths, and its queues were named before the trace. It can be traced again.
pair 'ping, 0, 1'
yoke up
eventually holds '.queues | length == 2'
has_both_queues() {
    yoke trace -d 0.2 && jq -e '.yoke.latencies | length == 2 and all(.count > 2)' trace.json
}
for _ in 1 2; do
    eventually has_both_queues
    is_sound
    shows '.yoke.lost == 0 and (latency("answers") | .puts - .count <= 1)'
done
holds '.cores | all(.state == "running")'
