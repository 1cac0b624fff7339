# SPDX-License-Identifier: GPL-2.0-or-later
# Samples reach the root from the first instruction of a process on, and through the vDSO.
#: module profile $CASE_DIR/lib/share.stp
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

cat >job <<END
for i in 1 2 3 4 5 6 7 8 9 10; do
	$SAMPLES/frames plugin=$SAMPLES/libtemplates.so threaded forked chain=2000
done
timeout 1 $SAMPLES/frames clock_loop || true
END
run 0 staprun profile.ko -c "sh job"
read -r _ whole _ all < <(grep '^whole ' out)
((all > 100 && whole * 100 >= all * 97)) || fail "too few are whole: $(cat out err)"
