# SPDX-License-Identifier: GPL-2.0-or-later
# Each mistake with a target variable gets its own error, and a hint where there is a remedy.
# shellcheck source=testsuite/lib/case.sh disable=SC2016
. "$TESTLIB"

# refused TAG MESSAGE POINT BODY [FLAG]: POINT follows process("values").
refused() {
	run 1 stap -r "$RELEASE" -p2 "${@:5}" -e "probe process(\"$SAMPLES/${program-values}\").$3 { $4 }"
	has err "^semantic error: .*\[$1\]$"
	has err "$2"
}

visit='function("visit")'
refused unknown-variable 'did you mean \$item\?' "$visit" 'println($itme)'
refused unknown-variable 'the choices are \$item, \$opaque, \$numbers' "$visit" 'println($zzz)'
refused unknown-variable 'only .return probes' "$visit" 'println($return)'
refused unknown-variable 'mark returns nothing' 'function("mark").return' 'println($return)'
refused unknown-variable 'did you mean "primes"' "$visit" 'println(@var("prime"))'
refused unknown-member 'did you mean ->corner\?' "$visit" 'println($item->corne->x)'
refused unknown-type 'did you mean "point"' "$visit" 'println(@cast(0, "struct poin")->x)'
refused unknown-enumerator 'did you mean "GREEN"' "$visit" 'println(@enum("GREN"))'
refused unknown-module nonesuch "$visit" 'println(@cast(0, "item", "nonesuch")->id)'
refused unknown-module 'nonesuch.h' "$visit" 'println(@cast(0, "item", "<nonesuch.h>")->id)'
refused whole-record 'such as ->x' "$visit" 'println($item->corner)'
refused not-a-record 'its type is int' "$visit" 'println($item->id->x)'
refused not-an-array 'its type is int' "$visit" 'println($item->id[0])'
refused untyped-value '@cast' "$visit" 'println($opaque->id)'
refused untyped-value '@cast' "$visit" 'p = pid(); println(p->id)'
refused ambiguous-type 'struct item\* or a int\*|int\* or a struct item' "$visit" \
	'if (pid()) p = $item; else p = $numbers; println(p->id)'
refused dot-member 'write \$item->id' "$visit" 'println($item.id)'
refused no-address 'bit-field' "$visit" 'println(&$item->low)'
refused no-address 'not in memory' "$visit" 'println(&$item)'
refused misplaced-entry 'only in a .return probe' "$visit" 'println(@entry($item))'
refused needs-guru 'pass -g' "$visit" '$item->id = 1'
refused needs-guru 'set_user_int' "$visit" 'set_user_int($item, 1)'
refused needs-guru '__write_kernel' "$visit" '__write_kernel(0, 0, 8, 1)'
refused not-assignable 'struct point' "$visit" '$item->corner = 1' -g
refused not-assignable 'cannot be assigned' "$visit.return" '$item = 1' -g
refused bad-size '1, 2, 4 or 8' "$visit" 'println(@uderef(3, 0))' -g
refused unknown-register 'DWARF number' "$visit" 'println(@uregister(999))' -g
refused optimised-out '\$lost is optimised out' 'statement("forgetful@values.c+3")' 'println($lost)'
program=values-bare refused unknown-variable 'build .* with -g' "$visit" 'println($item)'
program=values-bare refused untyped-value 'user_long\(&' "$visit" 'println(@var("primes"))'

# What is never evaluated is no mistake.
run 0 stap -r "$RELEASE" -p2 -e "probe process(\"$SAMPLES/values\").$visit {"'
	if (@defined($nothing) && $nothing->x) println($nothing) else println(@choose_defined($no, 1))
}'
