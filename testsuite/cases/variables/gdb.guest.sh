# SPDX-License-Identifier: GPL-2.0-or-later
# At every statement of an optimised program, each integer variable is what gdb says that it is.
#: needs gdb
#: kernel 6.1
#: module compared $CASE_DIR/scripts/compared.stp $SAMPLES/arithmetic
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

run 0 staprun compared.ko -o ours -c "$SAMPLES/arithmetic"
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
gdb -nx -q -batch -iex 'set debuginfod enabled off' -ex 'set print entry-values no' -x commands \
	-ex run "$SAMPLES/arithmetic" >theirs 2>err || fail "gdb: $(cat err)"

# Both become lines of "ADDRESS VISIT NAME=VALUE".
awk '{ visits[$1]++; for (i = 2; i <= NF; i++) if ($i !~ /\?/) print $1, visits[$1], $i }' ours |
	sort -u >our_values
awk '$1 == "at" { at = $2; visits[at]++ } $2 == "=" { print at, visits[at], $1 "=" $3 }' theirs |
	sort -u >their_values
comm -23 our_values their_values >disagreements
is disagreements ''
(($(wc -l <our_values) > 100)) || fail "only $(wc -l <our_values) values were compared"
