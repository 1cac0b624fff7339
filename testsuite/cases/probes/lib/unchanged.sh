# SPDX-License-Identifier: GPL-2.0-or-later
. "$TESTLIB"

# unchanged MODULE COMMAND: it prints the same with and without a module of all_returns.stp.
unchanged() {
	run 0 sh -c "$2"
	mv out untraced
	[[ -s untraced ]] || fail "nothing was printed by $2"
	run 0 staprun "$1.ko" -o result -c "$2"
	diff untraced out || fail "under $1, another output came from $2"
	is result returned
	# A wildcard may match a function whose first instruction cannot take a breakpoint.
	! grep -v 'the kernel refused .* cannot be single-stepped' err || fail "under $1, $2 gave warnings"
}
