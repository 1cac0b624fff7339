# SPDX-License-Identifier: GPL-2.0-or-later
# A truncated stack is marked with its cause, and each cause is counted once at exit.
#: module sleeping $CASE_DIR/lib/at_leaf.stp
#: module atomic $CASE_DIR/lib/stored.stp
#: module frugal -DMAXTABLEMEMORY=1 $CASE_DIR/lib/at_leaf.stp
# shellcheck source=testsuite/cases/stacks/lib/fold.sh
. "$CASE_DIR/lib/fold.sh"

run 0 staprun atomic.ko -c "$SAMPLES/frames deep=1000 deep=600 plugin=$SAMPLES/libopaque.so paged_out"
stacks_are "libc leaf recurse*510 [truncated: too-deep]
libc leaf recurse*510 [truncated: too-deep]
libc leaf libopaque.so [truncated: no-unwind-data]
libc leaf drop_pages [truncated: stack-not-resident]"
has out ' : libopaque\.so\+0x[0-9a-f]+ \[/.*/libopaque\.so\]$'
has err '^WARNING: 2 backtraces were truncated .*MAXBACKTRACE.*\[too-deep\]'
has err '^WARNING: 1 backtrace was truncated .*/libopaque\.so \[no-unwind-data\]'
has err '^WARNING: 1 backtrace was truncated .*\[stack-not-resident\]'
[[ $(grep -c '^  hint: ' err) == 3 ]] || fail "not one remedy for each cause: $(cat err)"

# A probe that may sleep pages the stack in. The module carries libc's tables, and no others.
run 0 staprun sleeping.ko -c "$SAMPLES/frames paged_out"
fold_stacks
is folded "libc leaf drop_pages coroutine libc"
run 0 staprun sleeping.ko --no-on-demand -c "$SAMPLES/frames chain"
stacks_are "libc leaf [truncated: tables-not-embedded]"
has err 'without --no-on-demand'

run 0 staprun frugal.ko -c "$SAMPLES/frames chain"
stacks_are "libc [truncated: table-memory-full]"
has err 'raise -DMAXTABLEMEMORY'
