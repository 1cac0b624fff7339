# SPDX-License-Identifier: GPL-2.0-or-later
# No traced program can hold a handler, and no probe on the runtime's own calls can hold a CPU.
#: module reader -e 'probe process(@1).function("hit") { println(user_string($text, "unreadable")) }' "$SAMPLES/hostile"
#: module own_calls $CASE_DIR/scripts/own_calls.stp
. "$CASE_DIR/scripts/stress.sh"

run 0 staprun reader.ko -c "$SAMPLES/hostile userfault"
is out unreadable
mkdir mounted
run 0 staprun reader.ko -c "$SAMPLES/hostile fuse mounted"
is out unreadable

run 0 staprun own_calls.ko -c "$SAMPLES/hostile spin $((50 * SCALE))"
has err '^WARNING: survived$'
