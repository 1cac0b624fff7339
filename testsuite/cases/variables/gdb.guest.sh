# SPDX-License-Identifier: GPL-2.0-or-later
# At every statement of an optimised program, each integer variable is what gdb says that it is.
#: needs gdb
#: kernel 6.1
#: module by_gcc $CASE_DIR/scripts/compared.stp $SAMPLES/arithmetic
#: module by_clang $CASE_DIR/scripts/compared.stp $SAMPLES/arithmetic-clang
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

# compare MODULE PROGRAM FEWEST_VALUES
compare() {
	run 0 staprun "$1.ko" -o ours -c "$SAMPLES/$2"
	while read -r address; do
		cat <<-END
			break *$address
			commands
			silent
			echo at $address\\n
			info args
			info locals
			continue
			end
		END
	done < <(cut -d ' ' -f 1 ours | sort -u) >commands
	gdb -nx -q -batch -iex 'set debuginfod enabled off' -iex 'set auto-load off' \
		-iex 'set debug-file-directory' -iex 'set auto-solib-add off' \
		-iex 'set startup-with-shell off' -ex 'set print entry-values no' -x commands \
		-ex run "$SAMPLES/$2" >theirs 2>err || fail "gdb: $(cat err)"

	# Both become lines of "ADDRESS VISIT NAME=VALUE".
	awk '{ visits[$1]++; for (i = 2; i <= NF; i++) if ($i !~ /\?/) print $1, visits[$1], $i }' ours |
		sort -u >our_values
	awk '$1 == "at" { at = $2; visits[at]++ } $2 == "=" { print at, visits[at], $1 "=" $3 }' theirs |
		sort -u >their_values
	# gdb fails on some of clang's typed expressions, and then has no opinion.
	sed -n 's/<error$//p' their_values >unread
	grep -vFf unread our_values | comm -23 - their_values >disagreements
	is disagreements ''
	(($(wc -l <our_values) > $3)) || fail "only $(wc -l <our_values) values were compared"
}

compare by_gcc arithmetic 100
compare by_clang arithmetic-clang 100
