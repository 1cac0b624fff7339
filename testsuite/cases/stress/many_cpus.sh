# SPDX-License-Identifier: GPL-2.0-or-later
# Scripts on 256 simulated CPUs, in the default MAXMEMORY. The benchmark's harness runs them, and
# fails if one event is skipped.
#: kernel 6.1
. "$TESTLIB"

cpus=256

# on_each_cpu RUNS SCRIPT
on_each_cpu() {
	run 0 stap -r "$RELEASE" -p3 -e "$2"
	mv out script.c
	run 0 make -s -f "$TOP/testsuite/bench/threads.mk" CPUS=$cpus CFLAGS='-O0 -Werror'
	run 0 ./threads turns "$1"
}

heap_is_under() {
	(($(sed -n 's/^heap //p' out) < $1 << 20)) || fail "the heap is $1 MB or more: $(head -n 1 out)"
}

# A copy of every histogram for each CPU would take all of the budget.
on_each_cpu 1 'global a
	probe timer.profile { for (i = 0; i < 1000; i++) a[i] <<< i }
	probe end {
		foreach (i in a)
			whole += @count(a[i]) == '$cpus' && @sum(a[i]) == i * '$cpus'
		println(whole, " whole")
		print(@hist_log(a[4]))
	}'
has out '^1000 whole$'
has out "^ +4 \|@+ +$cpus$"
heap_is_under 64

# Each string outgrows every block that was freed before it. Those add up to over 256 MB.
on_each_cpu $((40000 * 28 / cpus)) 'global a, n
	probe timer.profile { a[n++ % 40000] .= "0123456789abcdef" }
	probe end { foreach (i in a) whole += strlen(a[i]) == 28 * 16; println(whole, " whole") }'
has out '^40000 whole$'
heap_is_under 64

for point in syscall.getppid "process(\"$SAMPLES/app\").function(\"leaf\")"; do
	on_each_cpu 100 "global n
		probe $point.return { n += @entry(tid()) == tid() }
		probe end { println(n, \" paired\") }"
	has out "^$((100 * cpus)) paired$"
done
