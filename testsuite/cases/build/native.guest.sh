# SPDX-License-Identifier: GPL-2.0-or-later
# On arm64 itself, with an empty cache, stap builds with the machine's own headers and compiler.
#: timeout 900
. "$TESTLIB"

[[ $(uname -m) == aarch64 ]] || skip "scripts/check-arm64 runs it"
unset SPILE_KERNEL_PATH
export XDG_CACHE_HOME=$PWD/cache
run 0 stap -e 'global b probe syscall.getppid { b = ubacktrace() } probe end { print_ustack(b) }' \
	-c "$SAMPLES/hammer 1 1 getppid"
has out ' : getppid\+'
lacks out truncated
run 0 stap -vv -e 'probe begin { println(41 + 1); exit() }'
is out 42
lacks err 'make |kbuild'
