#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
# Timers and perf events reach a CPU that comes up during the run, each time that it does.
#: module sampler $CASE_DIR/scripts/hotplug.stp
. "$TESTLIB"

online=/sys/devices/system/cpu/cpu1/online
counts=/proc/systemtap/sampler/command
trap 'echo 1 >$online' EXIT

echo 0 >$online || fail "cannot take the CPU down"
staprun sampler.ko &
await grep -q "0 0 1" $counts
for _ in 1 2; do
	echo 1 >$online
	await grep -q "1 1 1" $counts
	echo 0 >$online
	echo >$counts
	await grep -q "0 0 1" $counts
done
kill $!
wait $! || fail "the script failed"
