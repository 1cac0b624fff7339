# SPDX-License-Identifier: GPL-2.0-or-later
# What -p2, -l, -L and the --dump options print.
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

listed() {
	run 0 stap -r "$RELEASE" -I "$CASE_DIR/library" "$@"
}

listed -p2 -e 'global a function f(n) { return n + 1 } probe begin { x = f(1); a[x, "k"] <<< @count(a[1, ""]) }'
is out '# globals
a:stats [long, string]
# functions
f:long (n:long)
# probes
begin /* <- begin */
  # locals
  x:long'

listed -l 'sample.*'
is out $'sample.other\nsample.plain'

listed -L sample.other
is out 'sample.other name:string'

listed --dump-functions
has out '^sample_sum:long \(n:long\)$'
lacks out '^(sample_hidden|_)'

listed --dump-probe-aliases
has out '^sample.plain = begin$'

listed --dump-probe-types
has out '^timer.ms\(number\)$'

run 1 stap -r "$RELEASE" -l nosuch
is out ''
