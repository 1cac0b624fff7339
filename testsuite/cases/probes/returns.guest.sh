# SPDX-License-Identifier: GPL-2.0-or-later
# Calls and returns equal the program's own counts, however a function is entered and left.
#: module returns $CASE_DIR/scripts/returns.stp $SAMPLES/returns
#: module returns_O0 $CASE_DIR/scripts/returns.stp $SAMPLES/returns-O0
#: module returns_32 $CASE_DIR/scripts/returns.stp $SAMPLES/returns-32
#: module returns_static $CASE_DIR/scripts/returns.stp $SAMPLES/returns-static
#: module returns_clang $CASE_DIR/scripts/returns.stp $SAMPLES/returns-clang
#: module returns_shared $CASE_DIR/scripts/returns.stp $SAMPLES/libreturns.so
. "$TESTLIB"

for program in returns returns-{O0,32,static,clang,shared}; do
	staprun "${program/-/_}.ko" -o traced -c "$SAMPLES/$program" >expected
	grep -q '^by_fork 10 20$' expected || fail "$program did not finish"
	diff <(sort expected) <(sort traced) || fail "the counts for $program differ"
done
