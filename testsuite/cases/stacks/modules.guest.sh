# SPDX-License-Identifier: GPL-2.0-or-later
# A stack passes through a module, and keeps its names after the module has gone.
#: module stored -e 'global b; probe kprobe.function("register_netdevice") { b = backtrace() } probe end { print_stack(b) }'
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

run 0 staprun stored.ko -c "modprobe dummy numdummies=1 && rmmod dummy"
has out ' : register_netdevice\+.* \[kernel\]$'
has out ' : (dummy_init_module|init_module)\+.* \[dummy\]$'
has out ' : (entry_SYSCALL_64|el0t_64_sync).* \[kernel\]$'
is err ""
