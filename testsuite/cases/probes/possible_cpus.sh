# SPDX-License-Identifier: GPL-2.0-or-later
# Since 6.7 a kretprobe takes whole pages for each possible CPU. Too many are refused before the
# kernel runs out of memory.
#: kernel 6.7+
. "$TESTLIB"

export SPILE_VM_CPUS=64 SPILE_VM_KERNEL_ARGUMENTS=maxcpus=2 SPILE_VM_MEMORY_MB=512
run 1 stap --vm -r "$RELEASE" -w -e 'probe kernel.function("__x64_sys_*").return,
	kernel.function("tcp_*").return, kernel.function("ip_*").return,
	kernel.function("inet*").return { next } probe begin { exit() }'
has err '^ERROR: the return probes would take [0-9]+ kB, and [0-9]+ kB can be spared$'
