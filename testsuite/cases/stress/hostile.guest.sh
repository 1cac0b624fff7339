# SPDX-License-Identifier: GPL-2.0-or-later
# No traced program can hold a handler, and no probe on the runtime's own calls can hold a CPU.
#: module reader -e 'probe process(@1).function("hit") { println(user_string($text, "unreadable")) }' "$SAMPLES/hostile"
#: module profiler -e 'global a; probe begin { log("begin") } probe timer.profile { a[ubacktrace()]++ } probe end { log("end"); delete a }'
#: module own_calls $CASE_DIR/scripts/own_calls.stp
# shellcheck source=testsuite/cases/stress/scripts/stress.sh
. "$CASE_DIR/scripts/stress.sh"

run 0 staprun reader.ko -c "$SAMPLES/hostile userfault"
is out unreadable
mkdir mounted
chmod 755 .
run 0 staprun reader.ko -c "$SAMPLES/hostile fuse mounted"
is out unreadable

staprun profiler.ko >profiled 2>err &
profiler=$!
await grep -q begin profiled
"$SAMPLES/hostile" stay mounted >out &
await grep -q mapped out
kill $profiler
wait $profiler || fail "the profiler failed: $(cat err)"
is profiled $'begin\nend'
kill $!

run 0 staprun own_calls.ko -c "$SAMPLES/hostile spin $((50 * SCALE))"
has err '^WARNING: survived$'
