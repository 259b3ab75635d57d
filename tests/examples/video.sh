#!/bin/bash
# Runs the video example as a user does. Arguments: the yoke program, and the example's system file.
set -euo pipefail
yoke=$1
system=$2
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
clip=$folder/clip.y4m

# expect STATUS TEXT [ARGUMENT]: the example ends with that status, and prints that text.
expect() {
    local status=0 output
    output=$(timeout 120 "$yoke" run -f "$system" -- "${@:3}" 2>&1) || status=$?
    if [[ $status != "$1" || $output != *"$2"* ]]; then
        printf 'expected status %s and "%s", but got %s and:\n%s\n' "$1" "$2" "$status" "$output" >&2
        exit 1
    fi
}

# plays HEADER LUMA_BYTES OTHER_BYTES MEAN: seven frames whose luma bytes are all 2, and whose others are random.
plays() {
    printf 'YUV4MPEG2 %s\n' "$1" >"$clip"
    : >"$folder/raw"
    for frame in {1..7}; do
        if ((frame % 2)); then echo FRAME; else echo 'FRAME Itii'; fi >>"$clip"
        { head -c "$2" /dev/zero | tr '\0' '\2' && head -c "$3" /dev/urandom; } | tee -a "$folder/raw" >>"$clip"
    done
    expect 0 "checksum: $(cksum <"$folder/raw")"$'\n'"meter: 7 frames, mean luma $4" "$clip"
}

refuses() {
    printf '%b' "$1" >"$clip"
    expect 1 "$2" "$clip"
}

expect 0 'sent: 30 frames of 1920x1080'
expect 0 $' 93312000\nmeter: 30 frames, mean luma 123.50'

plays 'W1920 H1080 F30000:1001 Ip A1:1 C420mpeg2 XYSCSS=420MPEG2 XCOLORRANGE=LIMITED' 2073600 1036800 2.00
plays 'H3 W5' 15 12 2.00
plays 'W5 H3 F0:0 C422' 15 18 2.00
plays 'W5 H3 C411' 15 12 2.00
plays 'W5 H3 C444alpha' 15 45 2.00
plays 'W5 H3 Cmono' 15 0 2.00
plays 'W5 H3 Cmono16' 30 0 514.00
plays 'W4 H2 C420p10' 16 8 514.00

expect 1 'No such file' "$folder/missing.y4m"
expect 1 'Is a directory' "$folder"
refuses '' 'not a Y4M file'
refuses 'RIFF\0\0\0\0WAVE' 'not a Y4M file'
refuses 'YUV4MPEG2 W2 H2' 'cut short'
refuses 'YUV4MPEG2 W2\n' 'no width or no height'
refuses 'YUV4MPEG2 W-2 H2\n' 'numbers up to 16384'
refuses 'YUV4MPEG2 W4294967298 H2\n' 'numbers up to 16384'
refuses 'YUV4MPEG2 W2 H2 F30\n' 'frame rate'
refuses 'YUV4MPEG2 W2 H2 C420p99\n' 'colour space'
refuses 'YUV4MPEG2 W16384 H16384 C444p16\n' 'cannot fit four such frames'
refuses 'YUV4MPEG2 W2 H2\nFRAME\n123456FRAME\n123' 'ends in the middle of a frame'
refuses 'YUV4MPEG2 W2 H2\nFRAME\n1234567FRAME\n' 'does not begin with FRAME'
