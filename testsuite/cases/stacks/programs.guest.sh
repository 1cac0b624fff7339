# SPDX-License-Identifier: GPL-2.0-or-later
# Static, fixed-address, clang and i386 programs, and one that was running before the script.
#: module stored $CASE_DIR/lib/stored.stp
#: module running -e 'probe syscall.getppid { if (pid() == target()) { print_ubacktrace(); print("\n"); exit() } }'
# shellcheck source=testsuite/cases/stacks/lib/fold.sh
. "$CASE_DIR/lib/fold.sh"

"$SAMPLES/frames" chain_loop=50000 &
target=$!
await grep -q '/libc[-.]' "/proc/$target/maps"
await grep -qE '^(230|115) ' "/proc/$target/syscall" # clock_nanosleep
run 0 staprun running.ko -x "$target"
kill "$target"
wait "$target"
stacks_are "libc leaf c b a chain_loop main libc _start"

script=
for program in frames-fixed frames-static frames-clang-lld frames-32; do
	[[ -x $SAMPLES/$program ]] || fail "$program was not built"
	script+="$SAMPLES/$program chain signalled; "
done
run 0 staprun stored.ko -c "$script"
fold_stacks
is err ""
[[ $(grep -c ' leaf c b a chain main .* _start$' folded) == 4 ]] || fail "$(cat folded)"
[[ $(grep -c ' leaf on_signal .* signalled main .* _start$' folded) == 4 ]] || fail "$(cat folded)"
has out '__kernel_vsyscall\+.* \[vdso\]'

# The command's files are loaded before it starts, and this vDSO is not the one that staprun has.
run 0 staprun stored.ko -c "$SAMPLES/frames-32 chain"
is err ""
has out ' : _start\+'
