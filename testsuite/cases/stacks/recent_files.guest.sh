# SPDX-License-Identifier: GPL-2.0-or-later
# A run without a target preloads the system files that an earlier run loaded on demand. So a
# bystander's stack is complete although staprun is stopped, and can load nothing.
#: module at_exit $CASE_DIR/lib/at_exit.stp
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

export XDG_CACHE_HOME=$PWD/cache

trace_with_staprun_stopped() {
	staprun -v -w at_exit.ko >out 2>"$1" &
	await grep -q 'probes are armed' "$1"
	kill -STOP $!
	tac /dev/null
	kill -CONT $!
	kill -INT $!
	wait $! || fail "status $?: $(cat "$1")"
}

trace_with_staprun_stopped first.log
is out tables-not-loaded
trace_with_staprun_stopped second.log
is out root
