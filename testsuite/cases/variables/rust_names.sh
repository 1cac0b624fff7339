# SPDX-License-Identifier: GPL-2.0-or-later
# Both manglings match the same patterns, with DWARF and without.
#: needs rustc
#: kernel 6.1
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

for mangling in default v0; do
	strip --strip-debug -o "bare-$mangling" "$SAMPLES/enums-$mangling"
	for program in "$SAMPLES/enums-$mangling" "./bare-$mangling"; do
		for pattern in 'enums::Stack::push' 'enums::Stack<T>::push' '<enums::Stack>::pu*'; do
			run 0 stap -r "$RELEASE" -p2 -e "probe process(\"$program\").function(\"$pattern\") { println(1) }"
			[[ $(grep -c '^process' out) == 2 ]] || fail "$pattern in $program: $(cat out)"
		done
	done
done
