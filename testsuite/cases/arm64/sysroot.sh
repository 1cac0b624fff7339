# SPDX-License-Identifier: GPL-2.0-or-later
# Dynamic programs from a sysroot: their probes, variables and stacks.
#: kernel 6.1
#: timeout 900
# shellcheck source=testsuite/cases/arm64/lib/arm.sh
. "$CASE_DIR/lib/arm.sh"

for triplet in aarch64-linux-gnu arm-linux-gnueabihf; do
	mkdir -p "the root/lib/$triplet"
	cp "/usr/$triplet/lib/"{libc.so.6,libgcc_s.so.1} "the root/lib/$triplet"
	cp "/usr/$triplet/lib/"ld-linux-* "the root/lib"
done
build "$GCC64" each each.c
build "$GCC64" "the root/lib/libprobed.so" probed.c -g -shared -fPIC -DLIBRARY -idirafter "/usr/include/$(gcc -print-multiarch)"
build "$GCC64" probed probed.c -g -mbranch-protection=standard -L"the root/lib" -lprobed \
	-idirafter "/usr/include/$(gcc -print-multiarch)"
build "$GCC32" thumb routes.c -mthumb -funwind-tables

run 0 stap --vm -a arm64 -r "$ARM_RELEASE" --sysroot="the root" "$CASE_DIR/lib/probes.stp" \
	-c "./each ./probed ./thumb"
grep -vE '^( |==)' out >values
is values "1 9 8 9 2
45 45 3
{.first=6, .second=7, .third=8}
{.first=3, .second=4} 0x3fe0000000000000 5
0x4018000000000000
4 -5 3
22
42 11
faults 1"
fold
start='main [^ ?]+ __libc_start_main _start$'
has folded "^stub: getppid@plt inner outer $start"
has folded "^libc: getppid inner outer $start"
has folded "^probed: getppid inner outer $start"
has folded "^returned: inner outer $start"
has folded "^thumb: getppid leaf in_arm sized_at_run_time large $start"
has folded "^thumb: getppid leaf on_signal .* signalled $start"
has out 'getppid\+.* \[/lib/aarch64-linux-gnu/libc.so.6\]'
