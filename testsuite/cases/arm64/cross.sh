# SPDX-License-Identifier: GPL-2.0-or-later
# Cross builds with SystemTap's flags, and what is refused.
#: kernel 6.1
#: timeout 900
# shellcheck source=testsuite/cases/arm64/lib/arm.sh
. "$CASE_DIR/lib/arm.sh"

arm=(stap -a arm64 -r "$ARM_RELEASE")
script='probe begin { println(%( arch == "arm64" %? "on arm" %: "elsewhere" %)) }'
run 0 "${arm[@]}" --vm -p1 -e "$script"
has out 'on arm'

# The kernel tells its architecture, and naming the tools keeps the fast build.
run 0 stap -r "$ARM_RELEASE" -B CROSS_COMPILE=aarch64-linux-gnu- -v -p4 -m crossed -e "$script"
lacks err 'using kbuild'
run 0 readelf -h crossed.ko
has out 'Machine: +AArch64'
run 0 "${arm[@]}" -L 'kernel.function("vfs_read")'
has out '[$]count:size_t'
run 0 "${arm[@]}" -l 'kernel.trace("sched:sched_switc*")'
has out 'sched:sched_switch'

run 1 "${arm[@]}" -B CROSS_COMPILE=absent- -p4 -e "$script"
has err 'needs absent-gcc'
run 1 stap -a arm64 -r "$RELEASE" -p2 -e "$script"
has err 'is for x86_64, not for arm64'
run 1 stap -a s390 -p2 -e "$script"
has err 'the architectures are x86_64 and arm64'
run 1 "${arm[@]}" --sysroot=absent -p2 -e "$script"
has err "cannot use 'absent' as the sysroot"

run 1 "${arm[@]}" -p2 -e 'probe kernel.data(0xffff800000000000).write {}'
has err 'would hang the kernel.*no-watchpoints'
run 1 "${arm[@]}" -p2 -e 'probe kprobe.function("__cpu_suspend_enter").return {}'
has err 'unsafe-function'

build "$GCC64" wide each.c
build "$GCC32" narrow each.c -static
wrong='wrong architecture: it is x86-64 code, and the kernel is arm64'
run 1 "${arm[@]}" -p2 -e 'probe process("/bin/true").function("*") {}'
has err "$wrong"
run 1 "${arm[@]}" -p2 -e 'probe process("/bin/true").begin {}'
has err "$wrong"
run 0 "${arm[@]}" -p2 -e 'probe process("./narrow").syscall { println(pid()) }'
run 1 "${arm[@]}" -p3 -d /bin/true -e "$script"
has err "$wrong"
run 1 "${arm[@]}" --vm -e "$script" -c /bin/true
has err "$wrong"
run 1 stap -r "$RELEASE" -p2 -e 'probe process("./wide").function("main") {}'
has err 'it is AArch64 code, and the kernel is x86_64'
has err '-a arm64'
run 1 "${arm[@]}" -p2 -e 'probe process("./narrow").function("main") {}'
has err '32-bit Arm code, which this kernel cannot put probes in.*no-uprobes'
has err 'syscall'
run 1 "${arm[@]}" --vm -e "$script" -c ./wide
has err 'linked dynamically'
has err '--sysroot=/usr/aarch64-linux-gnu'
run 1 "${arm[@]}" --vm -e "$script" -c './narrow; ./narrow'
has err 'needs a shell'
