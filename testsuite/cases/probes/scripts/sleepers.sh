# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh
# Has three processes asleep at once, and then wakes them.
sleepers=
for _ in 1 2 3; do
	sleep 1000 &
	sleepers="$sleepers $!"
	# clock_nanosleep, on x86-64 and on arm64.
	until grep -qE '^(230|115) ' "/proc/$!/syscall"; do :; done
done
# shellcheck disable=SC2086 # it is a list
kill $sleepers
wait
