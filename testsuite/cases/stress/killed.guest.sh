# SPDX-License-Identifier: GPL-2.0-or-later
# Whenever stap or staprun is killed, its module goes and the traced program goes on.
#: module victim $CASE_DIR/scripts/everything.stp "$SAMPLES/storm"
#: module warm -e 'probe begin { log("begin") } probe syscall.getppid { log("hit") }'
#: module printer -e 'probe process(@1).function("hit") { printf("%20000s\n", "") }' "$SAMPLES/hammer"
# shellcheck source=testsuite/cases/stress/scripts/stress.sh
. "$CASE_DIR/scripts/stress.sh"

is_over() {
	! { pgrep -x staprun -r R,S,D || pgrep -x spile-guardian -r R,S,D; } >/dev/null &&
		is_unloaded victim
}

# Moments are drawn from the time that a whole run takes here.
started=${EPOCHREALTIME/./}
run 0 staprun victim.ko -c "$(storm 3)"
milliseconds=$(((${EPOCHREALTIME/./} - started) / 1000))

for ((round = 0; round < 3 + SCALE / 2; round++)); do
	eval "$(storm 10)" &
	bystander=$!
	setsid staprun victim.ko -c "$(storm 3)" >out 2>err &
	sleep "$((RANDOM % milliseconds))e-3"
	case $((round % 3)) in
	0) kill -KILL $! 2>/dev/null ;;
	1) kill -KILL -- -$! 2>/dev/null ;;
	2) pkill -KILL -nx staprun 2>/dev/null ;;
	esac
	wait $! 2>/dev/null
	wait "$bystander" || fail "a traced program failed"
	for ((tries = 0; tries < 300; tries++)); do
		is_over && break
		sleep 0.1
	done
	is_over || fail "round $round left: $(ps -eo pid,ppid,stat,wchan,comm | tail -n 8; lsmod)"
	[[ ! -s /sys/kernel/debug/kprobes/list ]] || fail "kprobes are left"
done

# The traced program is waiting for room in the buffer.
mkfifo unread
staprun -s 1 printer.ko -c ": >started; $SAMPLES/hammer 2 2000; touch finished" 1<>unread 2>err &
await test -e started
sleep 0.5
kill -KILL $!
wait $! 2>/dev/null
await is_unloaded printer
await test -e finished

mkdir temporary
rm out # or its old "begin" could end the wait
TMPDIR=$PWD/temporary stap -m whole -e 'probe begin { log("begin") } probe syscall.getppid { log("hit") }' >out &
await grep -q begin out
kill -KILL $!
wait $! 2>/dev/null
await is_unloaded whole
await rmdir temporary
