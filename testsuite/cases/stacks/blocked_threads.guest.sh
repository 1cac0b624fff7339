# SPDX-License-Identifier: GPL-2.0-or-later
# The stacks of a deadlocked process's threads, from begin and from an interrupt. None is woken.
#: module pstack --example pstack
#: module timer $CASE_DIR/lib/threads.stp
# shellcheck source=testsuite/cases/stacks/lib/fold.sh
. "$CASE_DIR/lib/fold.sh"

"$SAMPLES/deadlock" &
victim=$!
trap 'kill $victim' EXIT

switches() {
	cat /proc/$victim/task/*/status | grep ctxt_switches
}

is_deadlocked() {
	local before
	before=$(switches)
	[[ $(cat /proc/$victim/task/*/status | grep -c '^State:.S') == 3 ]] &&
		sleep 0.2 && [[ $before == "$(switches)" ]]
}

await is_deadlocked
switches >before

run 0 staprun pstack.ko -x $victim
grep '^Thread' out | sed 's/ [0-9]* / /' >threads
is threads 'Thread (deadlock):
Thread (left):
Thread (right):'
has out ' : futex_wait[a-z_]*\+.* \[kernel\]$'
sed -i '/^Thread/d; s/libpthread\.so\.0\]$/libc.so.6]/; s/lib\(c\|pthread\)-[0-9.]*\.so\]$/libc.so.6]/' out
stacks_are "kernel libc main libc _start
kernel libc take left_first libc
kernel libc take right_first libc"

run 0 staprun timer.ko -x $victim
is out "root root root"

switches >after
cmp before after || fail "a thread ran"
