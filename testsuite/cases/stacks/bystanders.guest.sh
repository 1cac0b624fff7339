# SPDX-License-Identifier: GPL-2.0-or-later
# Without a target, all the stalls of a process share one budget. staprun is stopped, so that no
# table arrives; stalls are counted by their timeouts, which a loaded host does not change.
#: module stalls $CASE_DIR/lib/stalls.stp
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

staprun -v -w stalls.ko >out 2>err &
staprun=$!
await grep -q 'probes are armed' err
kill -STOP $staprun
"$SAMPLES/mappings" libraries "$SAMPLES/libplugin.so" 20
kill -CONT $staprun
kill -INT $staprun
wait $staprun || fail "status $?: $(cat err)"
read -r slept <out
((slept > 0 && slept <= 100)) || fail "it was put to sleep for $slept ms"
