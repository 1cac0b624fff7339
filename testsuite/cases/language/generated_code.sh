# SPDX-License-Identifier: GPL-2.0-or-later
# Handlers are shared, and locks are taken late and only where they are needed. The generated C is
# compiled without kernel headers and run by tools/calls.c.
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

make -s -C "$BUILD" testsuite/sanitized/{core,helpers}.a || fail "cannot build the runtime's core"
compile=(gcc -fsanitize="address,undefined" -I"$TOP" -I"$TOP/runtime/include")
run 0 "${compile[@]}" -c "$CASE_DIR/tools/calls.c"

fire() {
	run 0 stap -r "$RELEASE" -p3 "$@"
	mv out script.c
	run 0 "${compile[@]}" -o script script.c calls.o -Wl,--wrap=sp_take_locks \
		-Wl,--start-group "$BUILD"/testsuite/sanitized/{core,helpers}.a -Wl,--end-group
	run 0 ./script
}

for ((i = 1; i <= 300; i++)); do
	echo "probe many.a$i = timer.ms($i) { name = \"a$i\"; number = $i; unused = sprintf(\"$i %d\", pid()) }"
done >many.stp
echo 'probe many.* { print(name, "=", number) }' >>many.stp
fire -w many.stp
[[ $(grep -cxE '\[a([0-9]+)=\1\]' <(sort -u out)) == 300 ]] || fail "not 300 names with their numbers"
has out '^1 timer handlers, no reserve$'

# Only begin writes g, but sorting changes the order of a. A lock is shared if it is only for <<<.
fire -e 'global g, a, s, n
	probe begin { g = 1; a[1] = 1 }
	probe timer.s(1) { print(g) }
	probe timer.s(2) { foreach (k- in a) print(k) }
	probe timer.s(3) { n++; s <<< 1 }
	probe timer.s(4) { s <<< 1; print(n, @count(s)) }
	probe timer.s(5) { if (pid() == 1) n++ }
	probe timer.s(6) { if (pid() == 2) n++; else print("no") }'
is out '[0]
lock []
shared-lock lock []
lock lock [12]
pid lock []
pid [no]
6 timer handlers, a reserve'

# Unwinding may sleep, so it comes before the locks.
fire -e "global s, n probe process(\"$SAMPLES/app\").function(\"leaf\") { s[n++] = ubacktrace() }"
has out '^ubacktrace lock lock \[\]$'

# locks_are HANDLER TIMER LINES: what a frequent handler and a timer's ask for.
locks_are() {
	fire -w -e "global a, n probe timer.profile { $1 } probe timer.s(1) { $2 } probe end { delete a }"
	head -n 2 out >requests
	is requests "$3"
}

# Counters, globals that only a timer writes and elements of the current thread need no common lock.
locks_are 'n++; a[1] -= 2' 'print(n, a[1])' $'shared-lock shared-lock []\nlock lock [1-2]'
locks_are 'print(n, a[1])' 'n = 3; a[1] = 4' $'shared-lock shared-lock [00]\nlock lock []'
locks_are 't = tid(); a[1, t] = 6; print(a[1, tid()])' 'print(1)' $'shard-lock [6]\n[1]'
# What only begin and end read needs no lock at all.
locks_are 'n++; a[1] <<< 2' 'print(1)' $'[]\n[1]'
locks_are 'n++; a[1] <<< 2' 'n++' $'shared-lock []\nshared-lock []'
# These do need one.
locks_are 'print(++a[1])' 'print(a[1])' $'lock [1]\nlock [1]'
locks_are 'if (n) t = tid(); a[t] = 6' 'print(a[tid()])' $'lock []\nlock [0]'
locks_are 'a[tid()] = 6' 'foreach (t in a) print(t)' $'lock []\nlock [5]'

# A report runs on a snapshot, unless a script could tell.
locks_are 'a[1]++' 'foreach (k in a) n++' $'shared-lock []\nsnapshot []'
locks_are 'a[1]++; print(2)' 'foreach (k in a) print(k)' $'shared-lock [2]\nlock [1]'
locks_are 'a[1]++' 'foreach (k in a) print(pid())' $'shared-lock []\nlock pid [1]'
locks_are 'a[n]++' 'foreach (k in a) n = 1' $'shared-lock shared-lock []\nlock lock []'
