# SPDX-License-Identifier: GPL-2.0-or-later
# All modules share 8 kB of static per-CPU space, and a hundred scripts must fit in half of it.
#: kernel all
. "$TESTLIB"

run 0 stap -r "$RELEASE" -p4 -m busy -g -e 'global a
	probe kernel.function("vfs_read"), timer.profile, perf.sw.cpu_clock, syscall.openat {
		a[ubacktrace(), backtrace(), user_string(0, ""), randint(5)] <<< 1
		raise(0)
	}'
size=$(size -A busy.ko | awk '$1 == ".data..percpu" { print $2 }')
((size > 0 && size <= 40)) || fail "the module has $size bytes of static per-CPU data"
