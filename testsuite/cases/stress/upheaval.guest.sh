# SPDX-License-Identifier: GPL-2.0-or-later
# Several scripts at once, while a CPU and a probed module come and go.
#: module first $CASE_DIR/scripts/everything.stp "$SAMPLES/storm"
#: module second $CASE_DIR/scripts/everything.stp "$SAMPLES/storm"
#: module third $CASE_DIR/scripts/everything.stp "$SAMPLES/storm"
#: module parting -e 'probe begin { log("begin") } probe kernel.function("cpuhp_report_idle_dead") { log("gone"); exit() }'
#: module starts -e 'probe begin { log("begin") } probe module("dummy").function("dummy_init_module") { log("init") }'
# shellcheck source=testsuite/cases/stress/scripts/stress.sh
. "$CASE_DIR/scripts/stress.sh"

online=/sys/devices/system/cpu/cpu1/online
trap 'echo 1 >$online' EXIT
runs=()
for script in first second; do
	staprun "$script.ko" >"$script.out" 2>"$script.err" &
	runs+=($!)
	await grep -q begin "$script.out"
done

for ((round = 0; round < 1 + SCALE / 5; round++)); do
	staprun third.ko -c "$(storm 6)" >out 2>err &
	modprobe dummy || fail "cannot load dummy"
	sleep "0.$((RANDOM % 10))"
	echo 0 >$online || fail "cannot take the CPU down"
	rmmod dummy || fail "cannot unload dummy"
	sleep "0.$((RANDOM % 10))"
	echo 1 >$online
	wait $! || fail "the third script failed: $(cat err)"
	is out $'begin\nend'
done

kill "${runs[@]}"
for run in "${runs[@]}"; do
	wait "$run" || fail "a script failed: $(cat ./*.err)"
done
is first.out $'begin\nend'
is second.out $'begin\nend'

# A CPU that is offline can wake nobody.
rm out # or its old "begin" could end the wait
staprun parting.ko >out 2>err &
await grep -q begin out
echo 0 >$online
wait $! || fail "$(cat err)"
is out $'begin\ngone'
echo 1 >$online

staprun starts.ko >started 2>err &
await grep -q begin started
for _ in 1 2; do
	modprobe dummy && rmmod dummy
done
kill $!
wait $! || fail "$(cat err)"
is started $'begin\ninit\ninit'
