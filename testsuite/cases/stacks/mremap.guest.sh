# SPDX-License-Identifier: GPL-2.0-or-later
# Code that mremap moves over other code has its own frames and names, whether or not the kernel
# lets the module probe mremap.
#: module stored $CASE_DIR/lib/stored.stp
# shellcheck source=testsuite/cases/stacks/lib/fold.sh
. "$CASE_DIR/lib/fold.sh"

mkdir blind
LC_ALL=C sed 's/copy_vma/no_such_/g' stored.ko >blind/stored.ko
! cmp -s stored.ko blind/stored.ko || fail "the module does not probe copy_vma"
for module in stored.ko blind/stored.ko; do
	run 0 staprun $module -c "$SAMPLES/mappings moved $SAMPLES/libplugin.so $SAMPLES/libplugin-second.so"
	stacks_are "libc leaf first_step plugin_run moved main libc _start
libc leaf second_step plugin_run moved main libc _start"
done
