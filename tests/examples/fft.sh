#!/bin/bash
# Usage: fft.sh YOKE TARGET
# Builds the example as its yoke.yaml says. Its deadline is in modelled cycles, so nothing here is timed.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh" "$1" fft

if [ "$2" != native ]; then
    sed -i "s/name: HOST/name: DSP\n    target: $2/; s/--core HOST --instrument/--core DSP/" yoke.yaml
fi
sed -n 's/^#   yoke cc/yoke cc/p' yoke.yaml | bash -e

# frames ENDING: checks the three frames, and leaves the last one's misses in $misses.
frames() {
    for frame in 1 2 3; do
        grep -qE "frame $frame: bin ${frame}00, .*\(modelled\), $1" out || fail "frame $frame is not '$1'"
    done
    misses=$(sed -n 's/.*frame 3: .* \([0-9]*\) misses.*/\1/p' out)
}

expect 0 yoke run
frames "late at 0x"
colliding=$misses

expect 0 yoke prof
grep -qE 'real_a.*imaginary_a|imaginary_a.*real_a' out err || fail "the profile does not name the arrays"

sed -i 's|program: ./fft|&\n    args: [apart]|' yoke.yaml
expect 0 yoke run
frames "in time"
echo "misses in a frame: $colliding, and $misses with the arrays apart"
((misses * 10 < colliding * 4))
