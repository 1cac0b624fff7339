# SPDX-License-Identifier: GPL-2.0-or-later
# BOLT leaves DW_AT_low_pc at 0 beside a function's ranges.
#: needs llvm-bolt-16
#: kernel 6.1
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

gcc -O2 -g -fno-reorder-blocks-and-partition -Wl,-q "$TOP"/testsuite/matrix/programs/c_*.c -o plain
run 0 llvm-bolt-16 plain -o app --update-debug-sections
run 0 stap -r "$RELEASE" -L 'process("./app").function("probed_other")'
has out '"probed_other@.*c_other.c:[0-9]+"\) \$seed:int'
