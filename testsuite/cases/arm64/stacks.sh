# SPDX-License-Identifier: GPL-2.0-or-later
# Static AArch64, ARM and Thumb programs without -g, from system calls and from sampling.
#: kernel 6.1
#: timeout 900
# shellcheck source=testsuite/cases/arm64/lib/arm.sh
. "$CASE_DIR/lib/arm.sh"

build "$GCC64" each each.c -static
build "$GCC64" aarch64 routes.c -static
build "$GCC64" signed routes.c -static -mbranch-protection=standard
build "$GCC64" bare routes.c -static -fno-unwind-tables -fno-asynchronous-unwind-tables
build "$GCC32" thumb routes.c -static -mthumb -funwind-tables
build "$GCC32" arm routes.c -static -marm -funwind-tables
build "$GCC32" dwarf routes.c -static -mthumb -g
build "$GCC32" refusing routes.c -static -mthumb

run 0 stap --vm -a arm64 -r "$ARM_RELEASE" -g "$CASE_DIR/lib/stacks.stp" \
	-c "./each ./aarch64 ./signed ./bare ./thumb ./arm ./dwarf ./refusing ./signed:spin ./bare:spin ./thumb:spin ./dwarf:spin"
fold

start='main (__libc_start_call_main )?__libc_start_main _start$'
for program in aarch64 signed bare thumb arm dwarf; do
	has folded "^$program getppid: getppid leaf in_arm sized_at_run_time large $start"
	[[ $(grep -cE "^$program getppid: getppid leaf on_signal .* raise signalled $start" folded) == 2 ]] ||
		fail "$program's signal frames: $(cat folded)"
	has folded "^$program getppid: getppid leaf in_thread start_thread "
	has out "^$program pread64\(-1, .*, 1, 4886718345\)"
	has out "^$program fadvise64\(-1, 8589934592, 7, "
	has out "^$program began: 0$"
done
has folded '^aarch64 getppid: .* start_thread thread_start$'
has folded "^signed clock: __kernel_clock_gettime clock_gettime through_vdso $start"
has folded '^thumb clock: __vdso_clock_gettime64 __clock_gettime64 '
has out '\[vdso\]'
has folded '^refusing getppid: getppid leaf \[cannot-unwind\]$'
has err 'says "cannot unwind".*\[cannot-unwind\]'

# Every sample is whole, except where EHABI's tables do not hold; and there it is marked.
for program in signed bare dwarf thumb; do
	has folded "^$program sample: frameless turn spin $start"
done
grep -E ' sample: (frameless|turn|spin)' folded |
	grep -vE "^thumb sample: [a-z]+\? |: (frameless )?(turn )?spin $start" >odd
is odd ""
has folded '^thumb sample: (turn|spin)\? '

has out '^pos 0x123456789 1 1$'
has folded '^aarch64 entered: __arm64_sys_pread64 invoke_syscall .* el0t_64_sync$'
has folded '^aarch64 returned: __arm64_sys_pread64 invoke_syscall .* el0t_64_sync$'
has folded '^aarch64 exit: .*do_exit do_group_exit __arm64_sys_exit_group .* el0t_64_sync$'
