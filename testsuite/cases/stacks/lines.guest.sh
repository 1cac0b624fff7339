# SPDX-License-Identifier: GPL-2.0-or-later
# The _fileline forms agree with addr2line, inlined frames included; --no-demangle keeps symbols.
#: needs addr2line
#: module lines -e 'probe process("'"$SAMPLES"'/frames-fixed").function("leaf") { printf("%p %s %s:%s\n", ustack(1) - 1, usymfileline(ustack(1) - 1), usymfile(ustack(1) - 1), usymline(ustack(1) - 1)); print_ubacktrace_fileline() }'
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

program=$SAMPLES/frames-fixed
run 0 staprun lines.ko --no-demangle -c "$program inlined plugin=$SAMPLES/libtemplates.so"
has out ' : _ZN6garden5waterEPFvvEi\+0x'

grep '^0x' out | head -2 >calls
[[ $(cut -d' ' -f2 calls | sort -u | wc -l) == 2 ]] || fail "not two lines: $(cat calls)"
while read -r address fileline file_and_line; do
	addr2line -fi -e "$program" "$address" | sed 's/ (discriminator.*//; s,.*/,,' |
		paste -d' ' - - >expected
	grep "^ $(printf '%#x' $((address + 1))) : " out |
		sed -E 's,.* : ([a-z]+).* at .*/([^/ ]+) \[.*,\1 \2,' >printed
	is printed "$(cat expected)"
	has printed '^folded frames\.c:[0-9]+$'
	has printed "^folded ${fileline##*/}\$"
	[[ $fileline == "$file_and_line" ]] || fail "$fileline is not $file_and_line"
done <calls
