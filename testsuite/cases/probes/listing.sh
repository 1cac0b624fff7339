#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
# How programs are found, what wildcards stand for, and that equal handlers are compiled once.
#: kernel all
. "$TESTLIB"
# shellcheck source=/dev/null
. "$TOP/testsuite/lib/kernels.sh"

list() { run 0 stap -r "$RELEASE" -l "$@"; }

mkdir "my bin"
cp "$SAMPLES/probed-no-id" "my bin/re\"al"
ln -s "re\"al" "my bin/link"
printf '#!/usr/bin/env link\r\n' >"my bin/script"
chmod +x "my bin/script"
real="process(\"$(pwd -P)/my bin/re\\\"al\").begin"
for name in link script './my bin/../my bin/link' './my b*/*'; do
	PATH="$PWD/my bin:$PATH" list "process(\"$name\").begin"
	is out "$real"
done
cp "$SAMPLES/call_chains" not-in-path
list 'process("not-in-path").begin'
is out "process(\"$(pwd -P)/not-in-path\").begin"
# The line after the end of bottom().
list 'process("not-in-path").statement("bottom@call_chains.c:11").nearest'
has out 'statement\("bottom@.*call_chains.c:(9|10)"\)'
list 'process.function("add")' -c "'./my bin/link' family"
has out '^process\(".*/my bin/re\\"al"\).function\("add@.*probed.c:[0-9]+"\)$'
list "process(\"/proc/$$/root$(pwd -P)/my bin/link\").begin"
is out "${real/\"/\"/proc/$$/root}"
list "process($$).library(\"libc\").function(\"getppid\")"
has out "^process\($$\).library\(\".*/libc[-.][^/]*\"\).function"

list 'tim*.pro*'
is out timer.profile
list 'timer.**.hz(5)'
is out 'timer.profile.freq.hz(5)'
list "process(\"$SAMPLES/probed\").function(\"main\").callees(2)"
has out 'function\("(first_caller|call_each)@.*"\).callee\("(add|first_caller)@'

list 'kernel.trace("sched:sched_process_f*")'
is out 'kernel.trace("sched:sched_process_fork")
kernel.trace("sched:sched_process_free")'
# These are in modules, which have no BTF before 5.11.
if [[ $RELEASE != 5.10.* ]] && kernel_has_module "$RELEASE" nbd; then
	list 'kernel.trace("nbd_send_request")'
	is out 'kernel.trace("nbd:nbd_send_request")'
	list 'kernel.trace("rpc_task_begin")'
	is out 'kernel.trace("sunrpc:rpc_task_begin")'
fi
SPILE_NO_KERNEL_DWARF=1 list 'kernel.function("vfs_read@fs/read_write.c")'
is out 'kernel.function("vfs_read")'
has err unchecked-file
list 'kprobe.function("dummy_xmit")'
has out dummy_xmit
list 'kernel.function("*q_work_*").call'
lacks out irq_work
has out q_work_

list 'syscall.*read*'
has out '^syscall.pread$'
lacks out 'pread64|compat'
run 0 stap -r "$RELEASE" -p3 -e 'probe syscall.* { println(name, argstr) }'
(($(grep -c 'sp_syscall_argstr(c' out) < 10)) || fail "each system call has its own handler"
