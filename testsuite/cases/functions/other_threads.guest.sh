# SPDX-License-Identifier: GPL-2.0-or-later
# What each thread of a deadlocked process waits in, and the mutex's name and owner.
#: module waits $CASE_DIR/scripts/waits.stp
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

"$SAMPLES/deadlock" &
victim=$!
trap 'kill $victim' EXIT
await has_deadlocked $victim

run 0 staprun waits.ko -x $victim
is out "left: futex right, held by right
right: futex left, held by left
no thread: '' 0 0 ''"
