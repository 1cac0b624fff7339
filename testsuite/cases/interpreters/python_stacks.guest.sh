# SPDX-License-Identifier: GPL-2.0-or-later
# Python's frames among the native ones, as values, and in each kind of process.
#: needs /usr/bin/python3
#: timeout 600
#: module values -d ${SPILE_TEST_PYTHON:-/usr/bin/python3} -DMAXSTRINGLEN=4096 -DMAXACTION=100000 --folded=unused --profile-array=stacks $CASE_DIR/python/values.stp
#: module threads -d ${SPILE_TEST_PYTHON:-/usr/bin/python3} --json -DMAXBACKTRACE=64 -e 'probe begin { while (t = tid_after(t, target())) print_ustack(task_ubacktrace(pid2task(t))); exit() }'
# shellcheck source=testsuite/cases/interpreters/python/common.sh
. "$CASE_DIR/python/common.sh"

# The stack as one line of names, without the interpreter's other C functions.
fold() {
	sed -nE 's/^ 0x[0-9a-f]+ : ([^ ]+) at .*:([0-9]+) \[python\]$/\1:\2/p
		s/^ 0x[0-9a-f]+ : (qsort_r|_PyEval_EvalFrameDefault|Py_BytesMain)[+.].*/\1/p' out |
		sed 's/_PyEval_EvalFrameDefault/loop/' | paste -sd ' ' >folded
}

stack_is_right() {
	is err ""
	has out '^keys 2$'
	fold
	has folded '^compare:8 (loop )?(qsort_r )?sort:14 (loop )?main:1[89] (loop )?<module>:25 (loop )?Py_BytesMain$'
	grep -A 1 -E ' : (compare|<module>) at ' out | grep -v -e '^--' -e ' at ' >hosts
	[[ $(cut -d ' ' -f 2 hosts) == $(grep -E ' : (compare|<module>) at ' out | cut -d ' ' -f 2) ]] ||
		fail "a frame lacks the address of the one that runs it: $(cat out)"
	sed -n '/ : compare at /,/ : sort at /p' out >between
	has between '/libc[-.]'
	has out "^frame python sort $1 14\$"
	has out '^native text 1, callers 21$'
	has out "^#1    sort at $1:14\$"
}

run 0 staprun values.ko --folded=profile --save-profile=saved -c "$python $programs/calls.py"
stack_is_right "$programs/calls.py"
for line in 18 19; do
	has profile ";Py_BytesMain;.*;<module> \(calls.py:25\);(.*;)?main \(calls.py:$line\);.*;compare \(calls.py:8\);.* 1\$"
done
has saved $'^frame\tinterpreter\tPy_BytesMain\t'
has saved $'^frame\tscript\tsort \\(calls.py:14\\)\tpython\t'
has saved $'^line\tsort\t'"$programs/calls.py"$'\t14$'

run 0 staprun values.ko --no-script-frames -c "$python $programs/calls.py"
is err ""
has out '^keys 1$'
has out ' : Py_BytesMain\+'
lacks out 'calls\.py'

# A library that a program loads, in a container that alone has the files. gdb needs it installed.
if [[ -z ${SPILE_TEST_PYTHON:-} ]]; then
	libraries=(/usr/lib/*-linux-gnu/libpython3.*.so.1.0)
	cat >contained <<-END
		mount -t tmpfs none /mnt
		cp ${libraries[0]} /mnt/renamed.so
		cp $programs/calls.py /mnt
		exec $SAMPLES/embeds_python /mnt/renamed.so -BIS /mnt/calls.py
	END
	run 0 staprun values.ko -c "unshare -mpf sh contained"
	stack_is_right /mnt/calls.py
	has out ' \[/mnt/renamed\.so\]$'
fi

# A process that was running before the script, seen from another task.
$python "$programs/blocked.py" &
target=$!
await test -e ready
both_wait() { [[ $(cat /proc/$target/task/*/stat | grep -c ') S ') == 2 ]]; }
await both_wait
run 0 staprun threads.ko -x $target
kill $target
wait $target
has out '"function":"wait","language":"python","file":"[^"]*/blocked.py","line":15\}'
has out '"function":"descend","language":"python","file":"[^"]*/blocked.py","line":11\}'
has out '"function":"\[missing: too-deep\]","language":"python"\}'
[[ $(grep -o '"function":"descend"' out | wc -l) == 64 ]] || fail "$(cat out)"
cat out err >all
has all '1 backtrace lacks script frames because there were more than MAXBACKTRACE \[too-deep\]'

for refusal in 'future:3\.99\.0, have no script frames because that version is not supported' \
	'moved:3\.11\.0, have no script frames because it was built with an unknown layout'; do
	run 0 staprun values.ko -c "$SAMPLES/python-${refusal%%:*}"
	has out ' : _PyEval_EvalFrameDefault\+'
	has out ' : _start\+'
	lacks out '\[python\]'
	has err "^WARNING: backtraces through .*, which is CPython ${refusal#*:}"
	[[ $(grep -c WARNING err) == 1 ]] || fail "$(cat err)"
done
