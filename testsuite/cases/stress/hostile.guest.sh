# SPDX-License-Identifier: GPL-2.0-or-later
# No traced program can hold a handler, and no probe on the runtime's own calls can hold a CPU.
#: module reader -e 'probe process(@1).function("hit") { println(user_string($text, "unreadable")) }' "$SAMPLES/hostile"
#: module profiler -e 'global a; probe begin { log("begin") } probe timer.profile { a[ubacktrace()]++ } probe end { log("end"); delete a }'
#: module holder -e 'global n; probe process(@1).function("hit") { n++; if (user_string($text) != "text") error("misread") }' "$SAMPLES/hostile"
#: module namer -e 'probe process(@1).function("hit") { println(umodname($text)) }' "$SAMPLES/hostile"
#: module own_calls $CASE_DIR/scripts/own_calls.stp
# shellcheck source=testsuite/cases/stress/scripts/stress.sh
. "$CASE_DIR/scripts/stress.sh"

run 0 staprun reader.ko -c "$SAMPLES/hostile userfault"
is out unreadable
mkdir mounted
chmod 755 .
run 0 staprun reader.ko -c "$SAMPLES/hostile fuse mounted"
is out unreadable

# profile_beside 'HOSTILE WORDS' [FLAG]...: a bystander keeps a profiler from neither start nor end.
profile_beside() {
	local bystander profiler
	rm -f out profiled
	# shellcheck disable=SC2086
	"$SAMPLES/hostile" $1 >out &
	bystander=$!
	await test -s out
	timeout -s KILL $((40 * ${SPILE_TEST_TIMEOUT_FACTOR:-1})) staprun profiler.ko "${@:2}" >profiled 2>err &
	profiler=$!
	await grep -q begin profiled
	sleep 1
	kill $profiler
	wait $profiler || fail "the profiler failed beside '$1': $(cat err)"
	is profiled $'begin\nend'
	kill -KILL $bystander
	wait $bystander 2>/dev/null
}

profile_beside 'stay mounted'
profile_beside 'stay mounted' -c 'sleep 1000'
profile_beside 'locked mounted'
profile_beside lease

printf text >text
run 0 staprun holder.ko -c "$SAMPLES/hostile untouched text"
is out n=200

cp "$SAMPLES/libapp.so" "$SAMPLES/libplugin.so" .
run 0 staprun namer.ko -c "$SAMPLES/hostile move libapp.so libplugin.so"
is out "$PWD/libapp.so"$'\n'"$PWD/libplugin.so"

run 0 staprun own_calls.ko -c "$SAMPLES/hostile spin $((50 * SCALE))"
has err '^WARNING: survived$'
