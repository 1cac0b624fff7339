# SPDX-License-Identifier: GPL-2.0-or-later
# process.begin fires in processes that are blocked, and their system calls go on as if it had not.
#: module waiters $CASE_DIR/scripts/waiters.stp $SAMPLES/waiters
. "$TESTLIB"

"$SAMPLES/waiters" | sort >results &
await test -e ready
run 0 staprun waiters.ko
touch go
wait
is out "$(printf 'waiters 1\n%.0s' 1 2 3 4)"
is results $'epoll_wait 1\nsigtimedwait 1\nwrite 1048576'
