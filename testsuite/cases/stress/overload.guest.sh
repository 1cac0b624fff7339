# SPDX-License-Identifier: GPL-2.0-or-later
# A costly atomic handler sheds events and counts them. A task's own time is never shed.
#: module costly $CASE_DIR/scripts/costly.stp "$SAMPLES/hammer"
#: module hoard -DMAXMEMORY=1024 -e 'global n, kept; probe syscall.getppid { if (execname() == "hammer") { kept[n] = sprintf("%400d", n); n++ } } probe end { foreach (k in kept) found++; println(found == n ? n : -1) }'
# shellcheck source=testsuite/cases/stress/scripts/stress.sh
. "$CASE_DIR/scripts/stress.sh"

calls=$((10000 * SCALE))
run 0 staprun costly.ko -c "$SAMPLES/hammer 2 $calls getppid"
has err 'events were skipped because handlers took over 70% of a CPU'
(($(cat out) + $(reported 'events were skipped') == 2 * calls)) || fail "$(cat out err)"

run 0 staprun costly.ko -c "$SAMPLES/hammer 2 $((200 + 10 * SCALE))"
is err ""
is out $((400 + 20 * SCALE))

run 0 staprun hoard.ko -c "$SAMPLES/hammer 2 $calls getppid"
has err "events were skipped because the script's memory budget was used up"
(($(cat out) + $(reported 'events were skipped') == 2 * calls)) || fail "$(cat out err)"
