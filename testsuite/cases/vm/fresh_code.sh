# SPDX-License-Identifier: GPL-2.0-or-later
# A page that held one file's code, and is then filled from the share, runs the new code.
. "$TESTLIB"

for digit in {1..9}; do
	# mov $digit, %eax; ret
	printf '%b' "\\xb8\\x0$digit\\0\\0\\0\\xc3" >"$digit"
	truncate -s 4096 "$digit"
done
run 0 stap --vm -r "$RELEASE" -e 'probe begin {}' -c "taskset 1 $SAMPLES/reloader $(echo {1..9})"
is out 123456789
