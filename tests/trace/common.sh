# shellcheck shell=bash
# Sourced by a test whose arguments are the build folder and DSP's target.
# shellcheck source=../cli/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../cli/common.sh"
target=$1
cp "$build/tests/trace/subject-native" host
cp "$build/tests/trace/subject-$target" dsp

# pair HOST-ARGUMENTS [DSP-KEYS]: writes yoke.yaml.
pair() {
    system "name: HOST, program: ./host, args: [$1]" "name: DSP, target: $target, program: ./dsp, ${2:-}"
}

# shows FILTER: jq finds it true of trace.json.
shows() {
    jq -e '
        def events(phase): [.traceEvents[] | select(.ph == phase)];
        def named(phase; name): [events(phase)[] | select(.name == name)];
        def on(core): [.[] | select(.pid == core + 1)];
        def latency(name): .yoke.latencies[] | select(.name | startswith(name));
        '"$1" trace.json >/dev/null || fail "the trace does not show: $1"
}

# Each arrow joins a put's slice to a get's that is no earlier, and every span ends.
is_sound() {
    # shellcheck disable=SC2016
    shows '(events("X") | INDEX("\(.tid) \(.ts)")) as $slices | events("s") + events("f") | group_by(.id) |
        all(map(.ph) == ["s", "f"] and .[0].ts <= .[1].ts and
            ($slices["\(.[0].tid) \(.[0].ts)"].name | test("^(put|send) ")) and
            ($slices["\(.[1].tid) \(.[1].ts)"].name | test("^(get|take) ")))'
    shows '(events("B") | map([.tid, .cat, .name]) | sort) == (events("E") | map([.tid, .cat, .name]) | sort)'
    shows '.yoke.latencies | all(.p50 <= .p90 and .p90 <= .p99 and .p99 <= .["p99.9"] and .["p99.9"] <= .max and
        .worst.send + .worst.wake_up + .worst.handling == .max)'
}
