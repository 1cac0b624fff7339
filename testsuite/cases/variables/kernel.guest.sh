# SPDX-License-Identifier: GPL-2.0-or-later
# The kernel's arguments, types and variables: by DWARF where that is installed, else by BTF.
# 5.10's BTF has no per-CPU variables.
#: kernel 5.11+
#: module kernel_values $CASE_DIR/scripts/kernel.stp
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

run 0 staprun kernel_values.ko -o traced -c 'head -c 7 /dev/zero'
is traced "$(cat "$CASE_DIR/scripts/kernel.txt")"
