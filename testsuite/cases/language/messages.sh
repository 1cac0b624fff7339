# SPDX-License-Identifier: GPL-2.0-or-later
# Errors suggest a remedy, show both sides of a conflict, and lead back to the user's line.
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

refused() {
	run 1 stap -r "$RELEASE" -p2 -I "$CASE_DIR/library" -e "$1"
}

refused 'probe begin { prinf("a"); excename() }'
has err "did you mean 'printf'"
has err "did you mean 'execname'"

refused 'probe begin { x = 1
x = "a"; println(x) }'
has err '^  at <input>:2:5$'
has err '^  at <input>:1:19$'

refused 'probe begin { println(sample_outer("a")) }'
has err 'at .*library/sample.stp:'
has err '^  at <input>:1:'

refused 'probe sample.plain { println(broken) }'
has err 'at .*library/sample.stp:'
has err '^  at <input>:1:7$'

refused 'probe sample.plian { next }'
has err "did you mean 'sample.plain'"

refused 'probe sample.plain { println(nmae) }'
has err "did you mean 'name'"

run 1 stap -r "$RELEASE" -p2 -E 'global a = 2' -e 'global a probe begin { a = 1 }'
has err '\[duplicate-global\]'

run 1 stap -r "$RELEASE" -p2 -W -e 'probe begin { x = 1; println(1) }'
has err '\[unread-variable\]'

# Errors of every stage come in one run, each with a hint, and cause no others.
refused 'global a probe begin { prinf("a"); x = 1; x = "a"; a[x] = $none; a[1, 2]++; b[1] = nosuch()
printf("%d"); 1 = x; println(a[*]); break }'
for tag in unknown-function type-mismatch unknown-variable inconsistent-arity undeclared-array \
	format-arguments not-assignable outside-loop misplaced-wildcard; do
	has err "\[$tag\]$"
done
lacks err 'unresolved-type|no-value|WARNING'
[[ $(grep -c "^  hint: " err) == $(grep -c "^semantic error: " err) ]] || fail "a hint is missing: $(<err)"

refused 'probe begin { println(pid, comm) }'
has err 'did you mean the function pid\(\)'
has err 'did you mean the function execname\(\)'

# shellcheck disable=SC2016
refused 'probe syscall.openat { printf("%s", $filename) }'
has err 'user_string\([$]filename\)'
lacks err '__'

refused 'probe syscall.openat.return { println(filename) }'
has err '@entry\(user_string\([$]filename\)\)'

refused 'tracepoint:raw_syscalls:sys_enter { @[comm] = count(); }'
has err "looks like bpftrace's language"
