# SPDX-License-Identifier: GPL-2.0-or-later
# Samples are complete from the first instruction of a process on, through the vDSO, and in a child
# that never calls exec.
#: module profile $CASE_DIR/lib/share.stp
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

samples_are_complete() {
	local complete all
	run 0 staprun profile.ko -c "$1"
	read -r _ complete _ all < <(grep '^complete ' out)
	((all > $2 && complete * 100 >= all * 97)) || fail "too few are complete: $(cat out err)"
}

cat >job <<END
for i in 1 2 3 4 5 6 7 8 9 10; do
	$SAMPLES/frames plugin=$SAMPLES/libtemplates.so threaded forked chain=2000
done
timeout 1 $SAMPLES/frames clock_loop || true
END
samples_are_complete "sh job" 100
samples_are_complete "$SAMPLES/mappings worker" 10
