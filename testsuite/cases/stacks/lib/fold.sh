# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

# Turns ./out, where a blank line ends each stack, into ./folded, with one stack a line. Runs of
# libc's or the kernel's frames become one word, as their names vary; "name*N" is N in a row.
fold_stacks() {
	awk '
		function flush() {
			if (last != "")
				line = line (line == "" ? "" : " ") last (count > 1 && !merged ? "*" count : "")
			last = ""
		}
		/^$/ { flush(); print line; line = ""; next }
		{
			name = $0
			sub(/^ (0x[0-9a-f]+ : )?/, "", name)
			sub(/\+0x[0-9a-f]+(\/0x[0-9a-f]+)? \[.*\]/, "", name)
			whole = 1
			if ($0 ~ /\/(libc\.so\.6|lib(c|pthread)-2\.31\.so)\]|\[vdso\]/)
				name = "libc"
			else if ($0 ~ /\[kernel\]$/)
				name = "kernel"
			else
				whole = 0
			if (name != last) {
				flush()
				count = 0
			}
			last = name
			merged = whole
			count++
		}' out >folded
}

# stacks_are LINES: the folded stacks of ./out are exactly these.
stacks_are() {
	fold_stacks
	diff -u <(echo "$1") folded >&2 || fail "the stacks differ: $(cat err)"
}
