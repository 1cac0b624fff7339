#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
# Each way that a probe point can be wrong gets its own diagnostic and remedy.
. "$TESTLIB"

# refused POINT TAG REGEX [FLAGS...]
refused() {
	run 1 stap -r "$RELEASE" -p2 "${@:4}" -e "probe $1 { println(1) }"
	has err "^semantic error: .*\[$2\]"
	has err "$3"
	[[ $(grep -c '^semantic error' err) == 1 ]] || fail "more than one error: $(cat err)"
}

probed="process(\"$SAMPLES/probed\")"

refused 'timer.mss(1)' unknown-probe-point "did you mean 'ms'"
refused 'timer.ms("1")' unknown-probe-point 'write ms\(number\)'
refused 'timer' unknown-probe-point 'continue it with one of: s\(number\)'
refused 'begin.now' unknown-probe-point "nothing may follow 'begin'"
refused 'syscall.opne' unknown-probe-point "did you mean 'syscall.open'"
refused 'kernel.syscall("exit").return' no-match 'exit never returns'

refused 'timer.us(99)' out-of-range 'from 100 to'
refused 'timer.us(99) ?' out-of-range 'from 100 to'
refused 'timer.s(9223372036854775807)' out-of-range 'from 1 to 31536000'
refused 'timer.hz(0)' out-of-range 'from 1 to 10000'
refused 'timer.ms(5).randomize(6)' out-of-range 'from 0 to 5'
refused 'perf.sw.cpu_clock.sample(10)' out-of-range 'from 100000 to'
refused 'perf.sw.cpu_clock.process' unknown-program 'pass -c or -x'

echo text >notes
mkfifo pipe
refused 'process.function("main")' unknown-program 'pass -c or -x'
refused 'process("notes").function("main")' bad-program "/notes' is not an ELF"
refused 'process("absent").function("main")' unknown-program 'PATH or the current folder'
refused 'process("./absent").function("main")' unknown-program 'No such file'
refused 'process("./absent*").function("main")' unknown-program 'no program or library matches'
refused 'process(2147483647).function("main")' unknown-program 'check that it is running'
refused 'process("./notes").function("main")' bad-program 'ELF'
refused 'process("./pipe").function("main")' bad-program 'pipe'
refused "$probed.library(\"libnone\").function(\"*\")" unknown-library 'dlopen'
refused "$probed.function(\"count_dwon\")" no-match 'did you mean .count_down.'
refused "$probed.function(\"note\").return" no-match 'always inlined'
refused "$probed.function(\"add\").inline" no-match 'not inlined anywhere'
refused "$probed.function(\"add\").label(\"out\")" unknown-label "matches 'out'"
refused "$probed.function(\"add\").callee(\"*\")" unknown-callee 'makes no matching call'
refused "$probed.function(\"run_thread\").exported" not-exported 'leave out'
refused "$probed.statement(\"add@probed.c:x\")" bad-pattern 'NAME@FILE:LINES'
refused "$probed.function(\"_start\").return" unsafe-return 'is not called'
refused "$probed.plt(\"frok\")" no-match "did you mean 'fork'"
refused "$probed.mark(\"step_done\")" no-match "did you mean 'step__done'"
refused "$probed.provider(\"simple\").mark(\"*\")" no-match "did you mean 'sample'"
refused 'process(1).statement(4096).absolute' needs-guru 'pass -g'

refused 'kernel.function("vfs_raed")' no-match 'did you mean .vfs_read.'
refused 'kernel.function("sys_open")' no-match 'write syscall.open'
refused 'kernel.function("dummy_xmit")' no-match 'write module\("dummy"\)'
SPILE_NO_KERNEL_DWARF=1 refused 'kernel.function("*@fs/open.c")' no-debuginfo 'needs DWARF'
refused 'kernel.function("start_kernel")' unsafe-function 'discarded after start-up'
refused 'kernel.function("__switch_to").return' unsafe-function 'does not return on the stack'
refused 'kernel.function("vfs_read").return.maxactive(0)' out-of-range 'from 1 to'
refused 'kprobe.function("vfs_raed")' no-match 'vfs_read'
refused 'kprobe.statement(4096).absolute' needs-guru 'pass -g'
refused 'module("dumy").function("*")' unknown-module "did you mean 'dummy'"
refused 'module("ext4").function("*")' unknown-module 'if it is built in, write kernel'
run 0 stap -r "$RELEASE" -L 'module("ext4").function("ext4_sync_file")'
has out 'ext4_sync_file.*datasync'
refused 'kernel.trace("sched_swich")' no-match "did you mean 'sched_switch'"
refused 'kernel.trace("irq:sched_switch")' no-match "did you mean 'sched:sched_switch'"
refused 'kernel.trace("syscalls:sys_enter_read")' no-match 'write syscall.NAME'
refused 'kernel.data("total_fork").write' no-match "did you mean 'total_forks'"
refused 'kernel.data("runqueues").write' no-match 'a copy for each CPU'
refused 'kernel.data(4098).length(4).rw' misaligned-watch 'not a multiple of 4'

refused 'procfs("../up").read' bad-procfs-path 'relative path'
refused 'procfs("/top").write' bad-procfs-path 'relative path'
refused 'netfilter.pf("NFPROTO_IPV5").hook("0")' bad-netfilter-name 'NFPROTO_IPV6'
refused 'netfilter.pf("NFPROTO_ARP").hook("4")' bad-netfilter-name 'NF_ARP_IN'
