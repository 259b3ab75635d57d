#!/bin/bash
# yoke run and yoke exec: arguments, exit statuses, restarts and refusals.
# shellcheck disable=SC2016 # the cores expand their own variables
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

for command in run exec up down start stop restart status log; do
    expect 0 "Usage: yoke $command" yoke "$command" --help
done

system 'name: HOST, program: actor, args: [attach, open, q, self]' \
    'name: DSP, program: actor, args: [attach, create, q, await, never]'
expect 0 'I am HOST' yoke run
expect 0 '--help' yoke run -- say --help
expect 7 'core HOST exited with status 7' yoke run -- exit 7
expect 137 'core HOST was killed by signal 9' yoke run -- crash
expect 2 'after --' yoke run yoke.yaml
expect 0 '' sh -c 'yoke run -- attach open q <&- >&- 2>&-'

# HOST has the caller's input and directory, the others none and the file's.
mkdir elsewhere
program where 'pwd -P; cat; touch "$(dirname "$0")/seen-$YOKE_CORE"'
system 'name: HOST, program: /bin/sh' 'name: DSP, program: where'
(cd elsewhere && echo typed | yoke run -f ../yoke.yaml -- -c '../actor await ../seen-DSP; ../where' >../out)
diff <(sort out) <(printf '%s\n' "$(pwd -P)/elsewhere" "[DSP] $(pwd -P)" typed | sort)

# A failed core is reported while HOST still waits, and spoils the status.
system 'name: HOST, program: actor, args: [await, go]' 'name: DSP, program: actor, args: [exit, 3]'
yoke run 2>errors &
eventually grep 'core DSP exited with status 3' errors
expect 1 'already running' yoke run
expect 1 'already running' yoke up
touch go
ends_with 1 $!

# Without a HOST program it ends with the last core.
system 'name: HOST' 'name: A, program: actor, args: [touch, a]' 'name: B, program: actor, args: [await, a, say, last]'
expect 0 '[B] last' yoke run
expect 1 "HOST's" yoke run -- argument
system 'name: A, program: actor, args: [crash]' 'name: B, program: actor'
expect 1 'core A was killed by signal 9' yoke run
system 'name: HOST'
expect 1 'no core has' yoke run

# Each boot finds its predecessor's queue gone, and failures that were mended do not count.
program flaky 'echo >>boots; [ "$(wc -l <boots)" -ge 4 ] && exec ./actor attach create q create up await never
./actor attach create q exit 5'
system 'name: HOST, program: actor, args: [attach, open, up]' 'name: DSP, program: flaky, restart: on-failure'
yoke run 2>errors
diff errors - <<'END'
yoke: core DSP exited with status 5; restarting it
yoke: core DSP exited with status 5; restarting it in 20 ms
yoke: core DSP exited with status 5; restarting it in 40 ms
END

# All cores attach at once, although few descriptors may be in transit.
cores=()
for id in {1..64}; do cores+=("name: C$id, program: actor, args: [attach, self]"); done
system "${cores[@]}"
(ulimit -n 1024 && yoke run >out)
cmp <(sort out) <(for id in {1..64}; do echo "[C$id] I am C$id"; done | sort)

cpu=$(sed -n 's/^Cpus_allowed_list:.*[^0-9]//p' /proc/self/status)
system "name: HOST, program: /bin/grep, args: [Cpus_allowed_list, /proc/self/status], cpu: $cpu"
[[ $(yoke run) == *:$'\t'"$cpu" ]] || fail 'HOST is not pinned'

# Nothing starts unless everything can.
first='name: A, program: actor, args: [touch, started]'
system "$first" 'name: B, program: absent'
expect 1 "yoke.yaml:3: core B: $(pwd -P)/absent: No such file" yoke run
system "$first" 'name: B, program: actor, cpu: 1023'
expect 1 'CPU 1023' yoke run
system "$first"
(ulimit -f 4000 && expect 1 'the file size limit is 4096000' yoke run)
[[ ! -e started ]] || fail 'a core started'

expect 0 'I am HOST' yoke exec actor attach self
expect 0 '-f' yoke exec actor say -f
expect 4 '' yoke exec actor exit 4
expect 0 'I am HOST' yoke exec /bin/sh -c 'cd / && cli-actor attach self'
expect 2 'which image' yoke exec
expect 1 'neither ELF, TI COFF2' yoke exec main.c
expect 1 'no regular file' yoke exec .
mkfifo fifo
expect 1 'no regular file' yoke exec fifo
yoke cc -c main.c
expect 1 'object file' yoke exec main.o
for size in 5 63 100 4000 $(($(stat -Lc %s actor) - 1)); do
    head -c "$size" actor >short
    expect 1 'truncated' yoke exec short
done
printf '#!/absent\n' >script
expect 1 'chmod' yoke exec script
chmod +x script
expect 1 'interpreter' yoke exec script
