# SPDX-License-Identifier: GPL-2.0-or-later
# No event is skipped while a timer sorts and prints a large array.
# A busy host makes handlers seem costly, and makes the timer drop ticks.
#: kernel 6.1
#: module top -DSTP_NO_OVERLOAD $CASE_DIR/scripts/top.stp
. "$TESTLIB"

# The load lasts from before the first report until that is over.
cat >load <<'LOAD'
writes=0
while :; do
	dd if=/dev/zero of=/dev/null bs=7 count=2000 status=none
	writes=$((writes + 2000))
	! grep -q reported report || break
done
echo $writes >writes
LOAD
run 0 staprun top.ko -o report -c 'sh load'
lacks err 'skipped|lost'
tail -n 1 report >total
is total "$(cat writes) writes, 0 out of order, all keys: 1"
(($(wc -l <report) > 100000)) || fail "the report lacks lines"
