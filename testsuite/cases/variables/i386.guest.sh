# SPDX-License-Identifier: GPL-2.0-or-later
# Variables of every kind, in 32-bit programs.
#: module values_32 $CASE_DIR/scripts/values.stp $SAMPLES/values-32
#: module values_32_O0 $CASE_DIR/scripts/values.stp $SAMPLES/values-32-O0
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

for build in values-32 values-32-O0; do
	echo "$build"
	run 0 staprun "${build//-/_}.ko" -c "$SAMPLES/$build"
	is out "$(cat "$CASE_DIR/scripts/values.txt")"
	is err ''
done
