#!/bin/bash
# Runs `yoke bench topology` briefly, and checks its arithmetic and its picture. Usage: topology.sh YOKE
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

"$1" bench topology --cores 64,2,5 --work 3 --time 1 | tee report
# Columns: cores, topology, core 0, each other, sum, measured, derived. Each is rounded to a tenth.
awk 'function near(a, b, terms) { return a - b <= 0.051 * terms && b - a <= 0.051 * terms }
     NF == 7 && $3 ~ /\./ && $2 ~ /^(master|chain)$/ {
         rows++
         if (!near($5, $3 + ($1 - 1) * $4, $1 + 1) || !near($7, $2 == "master" ? $3 + $4 : $5, 3) || $6 <= 0)
             wrong++
     }
     END { exit wrong || rows != 12 }' report
(($(grep -c ' wins here' report) == 2))
(($(grep -c '<circle' topology.svg) == 3 * 8 + 4))
if grep -qiw 'nan\|inf' topology.svg; then exit 1; fi

for refused in --cores=1 --cores=65 '--cores=2,' --work=-1 --work=nan --time=0 --output=missing/picture.svg --output=.; do
    if "$1" bench topology --cores 2 --time 1 "$refused" >report 2>error; then exit 1; fi
    [ ! -s report ] # it has not measured
    grep -q 'takes\|cannot write' error
done
