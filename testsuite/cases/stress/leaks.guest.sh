# SPDX-License-Identifier: GPL-2.0-or-later
# Loading and unloading leaves nothing, even if a run is cut short or an allocation in it fails.
#: module whole $CASE_DIR/scripts/everything.stp "$SAMPLES/storm"
#: module light -e 'global a; probe timer.ms(1), process(@1).function("hit") { a[execname(), ubacktrace()] <<< 1 } probe end { delete a }' "$SAMPLES/hammer"
# shellcheck source=testsuite/cases/stress/scripts/stress.sh
. "$CASE_DIR/scripts/stress.sh"

# What belonged to a module that has gone shows with a bare address as its owner.
check_nothing_is_left() {
	lacks /proc/vmallocinfo '^\S+ +[0-9]+ 0x[0-9a-f]+ '
	! compgen -G '/proc/spile*' || fail "files are left in /proc"
	[[ -e /sys/kernel/debug/kmemleak ]] || return 0
	for _ in 1 2; do
		sleep 6
		echo scan >/sys/kernel/debug/kmemleak
	done
	is /sys/kernel/debug/kmemleak ""
}

kernel_kilobytes() {
	echo 3 >/proc/sys/vm/drop_caches
	awk '/^(SUnreclaim|VmallocUsed|Percpu):/ { sum += $2 } END { print sum }' /proc/meminfo
}

cycle() {
	for ((round = 0; round < $1; round++)); do
		run 0 staprun light.ko -c "$SAMPLES/hammer 1 10"
	done
}

if [[ -e /proc/self/fail-nth ]]; then
	echo N | tee /sys/kernel/debug/fail{slab,_page_alloc}/ignore-gfp-wait >/dev/null
	echo 0 | tee /sys/kernel/debug/fail{slab,_page_alloc}/verbose >/dev/null
	run 0 "$SAMPLES/rough_loader" whole faults $((SCALE > 1 ? 1 : 10))
	(($(cat out) > 10)) || fail "only $(cat out) allocations could be failed"
	# The kernel describes each failed vmalloc() at length, which is no fault.
	dmesg --read-clear >injected.log
	lacks injected.log 'BUG|WARNING|Oops|INFO:'
fi
run 0 "$SAMPLES/rough_loader" whole stages
is out 6
run 0 "$SAMPLES/rough_loader" light noise "$SEED"
is out 10

cycle 2
check_nothing_is_left
((SCALE > 1)) || exit 0
before=$(kernel_kilobytes)
cycle $((10 * SCALE))
check_nothing_is_left
after=$(kernel_kilobytes)
echo "$((10 * SCALE)) runs: kernel memory went from $before to $after kB"
((after - before < 1000)) || fail "kernel memory grew from $before to $after kB"
