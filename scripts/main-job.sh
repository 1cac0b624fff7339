# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash disable=SC2154 # the reader sets $top
# shellcheck source=testsuite/lib/kernels.sh
. "$top/testsuite/lib/kernels.sh"

# check_main_job STAP: in a guest, it must name a stack that was stored before its process ended.
check_main_job() {
	local release output
	release=$(find_kernel "${TEST_SERIES[0]}") || die "no kernel with an image and headers; run ./dev check"
	gcc -O2 -fomit-frame-pointer -o app -xc - <<<'
		__attribute__((noipa)) int leaf(int n) { return n - 1; }
		int main(int count, char **words) { return 2 * leaf(count); }'
	output=$("$1" --vm -r "$release" -c ./app -e 'global b
		probe process("./app").function("leaf").call { b = ubacktrace() }
		probe end { print_ustack(b) }')
	[[ $output == *' leaf+'*' main+'*' __libc_start_main+'*' _start+'* ]] ||
		die "$1 printed '$output'"
}
