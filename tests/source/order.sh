#!/bin/bash
# Usage: order.sh TREE
# Each folder of src/ includes only from itself and from those above it in docs/architecture.md's table.
set -euo pipefail
cd "$1"

mapfile -t files < <(find src -name '*.[chS]' | sort)
awk '
    function complain(text) { print text; failed = 1 }
    function folder(path) { sub(/^src\//, "", path); sub(/\/.*/, "", path); return path }

    FILENAME ~ /\.md$/ {
        split($0, cell, "`")
        if (/^\| `src\/[a-z]*\/` \|/)
            rank[folder(cell[2])] = ++folders
        else if (/^\| `src\/[a-z]*\/` includes `/)
            uses[folder(cell[2]), cell[4]] = 0
        next
    }
    FNR == 1 {
        own = folder(FILENAME)
        if (!(own in rank) && !(own in found))
            complain("src/" own "/ is not in the table")
        found[own]
    }
    /^ *# *include *["<]/ {
        split($0, part, /["<>]/)
        other = folder(part[2])
        if ((own, part[2]) in uses)
            uses[own, part[2]]++
        else if (other == "..")
            complain(FILENAME ":" FNR ": write " part[2] " relative to src/")
        else if (own in rank && other in rank && rank[other] > rank[own])
            complain(FILENAME ":" FNR ": includes " part[2] ", but src/" other "/ is below src/" own "/")
    }
    END {
        for (name in rank)
            if (!(name in found))
                complain("the table has src/" name "/, which holds no source")
        for (pair in uses)
            if (!uses[pair] && split(pair, part, SUBSEP))
                complain("src/" part[1] "/ does not need its exception for " part[2])
        exit failed
    }
' docs/architecture.md "${files[@]}"
