# SPDX-License-Identifier: GPL-2.0-or-later
# Stacks are complete through C libraries that lack unwind data: musl, and i386 glibc's assembly.
#: module profile $CASE_DIR/lib/share.stp
#: module calls -e 'probe syscall.getppid { print_ubacktrace(); print("\n") }'
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

for program in workers-musl workers-musl-static workers-32; do
	[[ -x $SAMPLES/$program ]] || fail "$program was not built"
	run 0 staprun calls.ko -c "$SAMPLES/$program"
	is err ""
	[[ $(grep -c '^$' out) == 4 ]] || fail "$program: not four stacks: $(cat out)"
	lacks out 'truncated|inexact|setjmp'

	run 0 staprun profile.ko -c "$SAMPLES/$program 60"
	read -r _ complete _ all < <(grep '^complete ' out)
	echo "$program: $complete of $all"
	# One sample in a short run must not fail the case.
	((all > 20 && (complete + 1) * 100 >= all * 99)) || fail "$program: $(cat out err)"
done
