# SPDX-License-Identifier: GPL-2.0-or-later
# A return is not paired with another call of the same frame, and data after a call stays as it is.
#: module returns $CASE_DIR/scripts/returns.stp $SAMPLES/reused_frames
. "$TESTLIB"

compare() {
	run 0 staprun returns.ko -o traced -c "$SAMPLES/reused_frames $1"
	has out '^by_'
	diff <(sort out) <(sort traced) || fail "the counts for $1 differ"
}

compare shared-stack
is err ''
compare abandoned
has err '^WARNING: 10 calls were taken as abandoned'
[[ $(uname -m) == x86_64 ]] || exit 0
compare inline-data
has err '^WARNING: 10 returns were missed'
