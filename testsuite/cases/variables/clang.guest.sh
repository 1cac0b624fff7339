# SPDX-License-Identifier: GPL-2.0-or-later
# Variables of every kind, as clang describes them.
#: module values_clang $CASE_DIR/scripts/values.stp $SAMPLES/values-clang
#: module values_clang_dwarf4 $CASE_DIR/scripts/values.stp $SAMPLES/values-clang-dwarf4
#: module values_clang_O0 $CASE_DIR/scripts/values.stp $SAMPLES/values-clang-O0
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

for build in values-clang values-clang-dwarf4 values-clang-O0; do
	echo "$build"
	run 0 staprun "${build//-/_}.ko" -c "$SAMPLES/$build"
	is out "$(cat "$CASE_DIR/scripts/values.txt")"
	is err ''
done
