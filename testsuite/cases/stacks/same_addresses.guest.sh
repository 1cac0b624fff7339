# SPDX-License-Identifier: GPL-2.0-or-later
# Two libraries take turns at one address, so that only the mappings tell their stacks apart.
#: module turns $CASE_DIR/lib/turns.stp
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

cp "$SAMPLES/libplugin.so" a.so
cp "$SAMPLES/libplugin.so" b.so
run 0 staprun turns.ko -c "$SAMPLES/frames plugin=./a.so plugin=./b.so plugin=./a.so plugin=./b.so"
is out "a.so same addresses
b.so same addresses
a.so same addresses
b.so same addresses"
