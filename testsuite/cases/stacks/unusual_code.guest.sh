# SPDX-License-Identifier: GPL-2.0-or-later
# Text that was replaced with a copy, and ELF objects inside another file, are unwound and named.
#: module atomic $CASE_DIR/lib/stored.stp
# shellcheck source=testsuite/cases/stacks/lib/fold.sh
. "$CASE_DIR/lib/fold.sh"

run 0 staprun atomic.ko -c "$SAMPLES/mappings copied $SAMPLES/libplugin.so"
stacks_are "libc leaf first_step plugin_run copied main libc _start
libc leaf first_step plugin_run copied main libc _start
libc leaf first_step plugin_run copied main libc _start"

run 0 staprun atomic.ko -c "$SAMPLES/mappings archived $SAMPLES/libplugin.so $SAMPLES/libplugin-second.so"
stacks_are "libc leaf first_step plugin_run archived main libc _start
libc leaf second_step plugin_run archived main libc _start"
has out ' : second_step\+.* \[/.*/archive\]$'
