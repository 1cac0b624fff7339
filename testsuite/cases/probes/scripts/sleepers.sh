# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh
# Has three processes asleep at once, and then wakes them.
sleepers=
for _ in 1 2 3; do
	sleep 1000 &
	sleepers="$sleepers $!"
	until grep -q nanosleep "/proc/$!/wchan"; do :; done
done
# shellcheck disable=SC2086 # it is a list
kill $sleepers
wait
