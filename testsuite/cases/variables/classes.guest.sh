# SPDX-License-Identifier: GPL-2.0-or-later
# C++: names with scopes, base classes, references and what is passed by address.
#: module classes $CASE_DIR/scripts/classes.stp $SAMPLES/classes
#: module classes_O0 $CASE_DIR/scripts/classes.stp $SAMPLES/classes-O0
#: module classes_clang $CASE_DIR/scripts/classes.stp $SAMPLES/classes-clang
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

for build in classes classes-O0 classes-clang; do
	echo "$build"
	run 0 staprun "${build//-/_}.ko" -c "$SAMPLES/$build"
	is out "$(cat "$CASE_DIR/scripts/classes.txt")"
	is err ''
done
