# SPDX-License-Identifier: GPL-2.0-or-later
# Random integer expressions, with assignments inside, give what bash's 64-bit arithmetic gives.
# They run in user space under sanitizers, once with constants folded and once without.
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

RANDOM=${SPILE_TEST_SEED:-1}
numbers=(0 1 -1 2 7 -7 63 64 65 2147483647 -2147483648 4294967296 9223372036854775807
	0x8000000000000000 -1234567890123)
places=(a b g 'table[1]' 'table[2]')
operators=(+ - '*' / % '<<' '>>' '&' '|' '^' '&&' '||' '<' '<=' '>' '>=' '==' '!=')
prefixes=(- + '!' '~')
steps=(++ --)
ARITHMETIC_OPERATORS=10

# These set $script and $reference to one expression in the two languages.
leaf() {
	if ((RANDOM % 2)); then
		reference=${places[RANDOM % ${#places[@]}]} script=$reference
	else
		reference="(${numbers[RANDOM % ${#numbers[@]}]})" script="@number$reference"
	fi
}

right_operand() { # OPERATOR DEPTH
	expression "$2"
	case $1 in
	/ | %) script="($script | 1)" reference="($reference | 1)" ;;
	'<<' | '>>') reference="($reference & 63)" ;;
	esac
}

binary() {
	local operator=${operators[RANDOM % ${#operators[@]}]}
	expression "$1"
	local left_script=$script left_reference=$reference
	right_operand "$operator" "$1"
	script="($left_script $operator $script)" reference="($left_reference $operator $reference)"
}

# The script reads the old value after the right side, and bash before it.
assignment() {
	local operator=${operators[RANDOM % ARITHMETIC_OPERATORS]} place=${places[RANDOM % ${#places[@]}]}
	right_operand "$operator" "$1"
	script="($place $operator= $script)"
	reference="(right = $reference, $place = $place $operator right)"
}

conditional() {
	local all_script='(' all_reference='(' separator
	for separator in '?' ':' ')'; do
		expression "$1"
		all_script+=" $script $separator" all_reference+=" $reference $separator"
	done
	script=$all_script reference=$all_reference
}

expression() {
	local depth=$(($1 - 1)) place=${places[RANDOM % ${#places[@]}]}
	local prefix=${prefixes[RANDOM % 4]} step=${steps[RANDOM % 2]}
	case $((depth < 0 ? 0 : RANDOM % 14)) in
	0) leaf ;;
	1) expression $depth && script="($prefix $script)" reference="($prefix $reference)" ;;
	2) conditional $depth ;;
	3) assignment $depth ;;
	4) expression $depth && script="($place = $script)" reference="($place = $reference)" ;;
	5) script="($place$step)" reference=$script ;;
	6) script="($step$place)" reference=$script ;;
	7) expression $depth && script="add_to_g($script)" reference="(right = $reference, g += right)" ;;
	*) binary $depth ;;
	esac
}

g=0 table=(0 0 0)
for ((probe = 0; probe < 20; probe++)); do
	a=0 b=0
	echo "probe begin { a = b = 0"
	for ((line = 0; line < 25; line++)); do
		expression 4
		echo "printdln(\" \", $script, a, b, g, table[1], table[2])"
		echo "$((reference)) $a $b $g ${table[1]} ${table[2]}" >>expected
	done
	echo "}"
done >probes.stp

make -s -C "$BUILD" testsuite/sanitized/{core,helpers}.a || fail "cannot build the runtime's core"
for number in '(@n)' 'same(@n)'; do
	cat - probes.stp >script.stp <<-SCRIPT
		@define number(n) %( $number %)
		global g, table
		function same(n) { return n }
		function add_to_g(n) { return g += n }
	SCRIPT
	run 0 stap -r "$RELEASE" -w -p3 script.stp
	mv out script.c
	run 0 gcc -Wall -Werror -fno-strict-overflow -fsanitize=address,undefined -fno-sanitize-recover=all \
		-I"$TOP" -I"$TOP/runtime/include" -o script script.c "$CASE_DIR/tools/host.c" \
		-Wl,--start-group "$BUILD"/testsuite/sanitized/{core,helpers}.a -Wl,--end-group
	run 0 ./script
	diff expected out || fail "the results differ, with numbers as $number"
done
