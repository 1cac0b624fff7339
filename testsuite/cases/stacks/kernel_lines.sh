# SPDX-License-Identifier: GPL-2.0-or-later
# Under --vm, the host names frames and finds their lines, inlined calls included, on both sides of
# the boundary.
#: needs debuginfo
#: kernel 6.1
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

run 0 stap --vm -r "$RELEASE" -c "$SAMPLES/frames removed=/nowhere" -e '
	global stack
	probe kprobe.function("do_unlinkat") {
		if (pid() != target())
			next
		stack = full_backtrace()
		call = stack(1) - 1
		printf("%s %s:%s\n", symfileline(call), symfile(call), symline(call))
		print_backtrace_fileline()
	}
	probe end { print_stack_fileline(stack); print_ustack_fileline(stack); print_ustack_brief(stack) }'
read -r fileline file_and_line <out
[[ $fileline == *fs/namei.c:[0-9]* && $fileline == "$file_and_line" ]] || fail "$(cat out)"
has out " : __do_sys_unlink \(inlined\) at .*fs/namei\.c:${fileline##*:} \[kernel\]\$"
has out ' : __x64_sys_unlink\+.* at .*fs/namei\.c:[0-9]+ \[kernel\]$'
has out ' : main\+.* at .*/frames\.c:[0-9]+ \[/.*/frames\]$'
has out '^main\+0x[0-9a-f]+$'
is err ""

# One module is probed, and -d names the other. Their lines agree with those of the printed stack.
run 0 stap --vm -r "$RELEASE" -d fuse -c 'test ! -e /no-such-name' -e '
	probe module("virtiofs").function("virtio_fs_enqueue_req") {
		if (pid() != target())
			next
		stack = backtrace()
		for (i = 1; modname(stack(i)) != "fuse"; i++)
			;
		println(symfileline(addr()), "\n", symfileline(stack(i) - 1))
		print_stack_fileline(stack)
		exit()
	}'
{ read -r probed && read -r named; } <out
[[ $probed == *fs/fuse/virtio_fs.c:[0-9]* && $named == *fs/fuse/*.c:[0-9]* ]] || fail "$(cat out)"
has out " at .*${named##*/} \[fuse\]\$"
