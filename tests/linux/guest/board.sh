# shellcheck shell=dash source-path=SCRIPTDIR
# A system with a remoteproc core: traffic, output, traces, stops and failures.
. ./common.sh

step "queues, gates, streams, frames and output"
system
succeeds yoke run -- echo memory gate stream frames print
[ "$(grep -c "^\[CORE\] line [0-9]* of the core's output$" out)" = 500 ] || fail "lines are missing"
core_is offline

step "a trace of both sides"
succeeds yoke trace -o trace.json -- echo
says 'HOST.*CORE'
says 'CORE.*HOST'

step "stops and starts with traffic in flight, and then firmware without Yoke"
succeeds yoke run -- cycles echo messages

step "a fault, an exit and a crash that only the kernel sees"
system "restart: on-failure"
succeeds yoke run -- fault exit panic echo
says 'core CORE faulted: bad memory access to 0x00001000 .* in obey at .*core.c:[0-9]*; restarting'
says '| last words'
says 'core CORE exited with status 3; restarting'
says 'core CORE crashed'

step "the same crash if the kernel does not recover cores"
echo disabled >$core/recovery
succeeds yoke run -- panic echo
says "core CORE crashed.*the kernel says 'crashed'"
echo enabled >$core/recovery

step "a hang"
system "restart: on-failure" "watchdog: 3s"
succeeds yoke run -- hang
says 'core CORE hung'
core_is offline

step "a region that the core caches"
system
sed -i 's/cached: false/cached: true/' yoke.yaml
succeeds yoke run -- echo stream frames

step "firmware without Yoke needs no shared memory"
echo 'cores: [{name: CORE, target: remoteproc}, {name: HOST, program: ./host}]' >yoke.yaml
succeeds yoke run -- messages
core_is offline
