# SPDX-License-Identifier: GPL-2.0-or-later
# Functions that print, or that act outside the script.
#: module effects -g $CASE_DIR/scripts/effects.stp
#: log~ Call Trace of stat
#: log~ [a-zA-Z0-9_]+\+0x[0-9a-f]+/0x
. "$TESTLIB"

mountpoint -q /sys/kernel/tracing || mount -t tracefs tracefs /sys/kernel/tracing
TZ=EST5 run 1 staprun effects.ko -c "stat -f /proc"
has err 'exited with signal 9'
has out '^EST 18000 Thu Jan  1 19:00:00 1970 EST$'
has out '^[0-9]+ begat [0-9]+$'
has out ' : do_syscall_64\+| : invoke_syscall'
has out '(RIP|PC):'
has out '^ ?_*statfs(64)?\+0x'
has out '^short: simple_statfs\+$'
[[ $(grep -c ' : simple_statfs+' out) == 2 ]] || fail "the stacks are missing: $(cat out)"
has out '^result: (0x)?0$'
has /sys/kernel/tracing/trace 'a line for the trace$'
dmesg >log
has log '\] a line for the log$'
has log '\]  simple_statfs\+0x'
