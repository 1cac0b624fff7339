# SPDX-License-Identifier: GPL-2.0-or-later
# Lines that arrive plus lines reported lost equal lines printed, whatever the reader does.
#: module user -e 'global n; probe process(@1).function("hit") { println(++n) }' "$SAMPLES/hammer"
# On a busy host, the overload check could shed so many events that the buffer never fills.
#: module atomic -DSTP_NO_OVERLOAD -e 'global n; probe syscall.getppid { if (execname() == "hammer") printf("%d %150s\n", ++n, "x") } probe end { warn(sprintf("%d hits", n)) }'
#: module mixed -e 'probe syscall.getppid { printf("%2000s\n", "x") } probe process(@1).function("hit") { if (tid() < 0) log("") }' "$SAMPLES/hammer"
# shellcheck source=testsuite/cases/stress/scripts/stress.sh
. "$CASE_DIR/scripts/stress.sh"

hits=$((5000 * SCALE))
run 0 staprun user.ko -c "$SAMPLES/hammer 2 $hits"
is err ""
seq $((2 * hits)) | cmp - out || fail "lines are missing or out of order"

calls=$((8000 + 1000 * SCALE))
atomic=(staprun -s 1 atomic.ko -c "$SAMPLES/hammer 2 $calls getppid; touch finished")

check_accounts() {
	local whole printed
	whole=$(wc -l <out) printed=$(reported hits)
	head -n "$whole" out | awk '$1 <= last || $2 != "x" || NF != 2 { exit 1 } { last = $1 }' ||
		fail "$1: lines are torn or out of order"
	((whole + $(reported 'lines of output') == printed)) || fail "$1: $whole arrived: $(cat err)"
	[[ $1 == "full disk" ]] || ((printed + $(reported 'events were skipped') == 2 * calls)) ||
		fail "$1: events are missing: $(cat err)"
	rm -f finished
}

run 0 "${atomic[@]}"
check_accounts "quick reader"

"${atomic[@]}" 2>err | {
	until [[ -e finished ]]; do
		dd bs=$((RANDOM + 1)) count=1 status=none
		sleep 0.1
	done
	cat
} >out
check_accounts "slow reader"

"${atomic[@]}" 2>err | {
	await test -e finished
	cat
} >out
has err 'lines of output .* were lost because the buffer was full'
check_accounts "stalled reader"

mkdir small
mount -t tmpfs -o size=100k small small
run 1 "${atomic[@]}" -o small/out
mv small/out out
umount small
has err '^ERROR: cannot write .*No space left on device'
check_accounts "full disk"

# While others overflow the buffer anyway, a task in a uprobe is not held back for it.
staprun -s 1 mixed.ko -c "$SAMPLES/hammer 1 1000000000 getppid & sleep 1; $SAMPLES/hammer 1 2000; kill \$!; touch finished" 2>err | {
	until [[ -e finished ]]; do
		dd bs=64k count=1 status=none
		sleep 0.1
	done
	cat
} >/dev/null
has err 'lines of output .* were lost'
