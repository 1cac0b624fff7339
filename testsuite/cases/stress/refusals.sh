# SPDX-License-Identifier: GPL-2.0-or-later
# Without -g, the translator refuses what could change or crash the kernel or a program.
. "$TESTLIB"

refuse() {
	run 1 stap -r "$RELEASE" -p2 -e "$2"
	has err "\\[$1\\]"
}

# Every function of the tapset that reaches a guru's is one itself.
/usr/bin/python3 "$CASE_DIR/scripts/unguarded.py" "$TOP/tapset" >unguarded || fail "the search failed"
is unguarded ""
refuse needs-guru 'probe syscall.kill { __syscall_set_0(-1) }'
refuse needs-guru 'probe begin { dump_stack() }'

refuse unsafe-function 'probe kernel.function("cr4_init") { exit() }'
refuse unsafe-function 'probe kernel.function("acpi_enter_sleep_state").return { exit() }'
run 0 stap -r "$RELEASE" -g -p2 -e 'probe kernel.function("cr4_init") { exit() }'
run 0 stap -r "$RELEASE" -g -l 'kernel.function("cpu_init*")'
has out '"cpu_init[@"]'
lacks out cpu_init_exception_handling

printf '%s\n' 'void abort(void);' '__attribute__((cold, noinline)) void rare(void) { abort(); }' \
	'int main(int count, char **words) { if (count > 5) { words[0] = 0; rare(); } return 0; }' >split.c
gcc -O2 -g -o split split.c || fail "cannot compile"
run 0 stap -r "$RELEASE" -l 'process("./split").function("main.cold")'
refuse not-an-entry 'probe process("./split").function("main.cold").return { exit() }'
