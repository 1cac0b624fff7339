# SPDX-License-Identifier: GPL-2.0-or-later
# An interpreter that Spile does not know gives its native stack, and one warning.
#: kernel 6.1
#: module stack -e 'probe syscall.getppid { if (pid() == target()) print_ubacktrace() }'
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

is_refused() {
	run 0 staprun stack.ko -c "$SAMPLES/unknown-$1"
	has out ' : _start\+'
	lacks out '\[(lua|perl|ruby|php)\]'
	has err "^WARNING: backtraces through .*, which is $2, have no script frames because $3"
	[[ $(grep -c WARNING err) == 1 ]] || fail "$(cat err)"
}

is_refused luajit 'LuaJIT 2\.1' 'it was built with an unknown layout'
is_refused lua 'Lua 5\.9\.0' 'that version is not supported'
is_refused perl 'Perl 5\.98\.0' 'that version is not supported'
is_refused ruby 'Ruby 9\.9\.0' 'that version is not supported'
is_refused php 'PHP 99\.0\.0' 'that version is not supported'
