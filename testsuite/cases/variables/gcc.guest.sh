# SPDX-License-Identifier: GPL-2.0-or-later
# Variables of every kind, as gcc describes them.
#: module values $CASE_DIR/scripts/values.stp $SAMPLES/values
#: module values_O0 $CASE_DIR/scripts/values.stp $SAMPLES/values-O0
#: module values_dwarf4 $CASE_DIR/scripts/values.stp $SAMPLES/values-dwarf4
#: module values_framed $CASE_DIR/scripts/values.stp $SAMPLES/values-framed
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

for build in values values-O0 values-dwarf4 values-framed; do
	echo "$build"
	run 0 staprun "${build//-/_}.ko" -c "$SAMPLES/$build"
	is out "$(cat "$CASE_DIR/scripts/values.txt")"
	is err ''
done
