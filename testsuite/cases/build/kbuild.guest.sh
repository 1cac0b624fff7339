# SPDX-License-Identifier: GPL-2.0-or-later
# With -B, kbuild runs modpost and the final link. Its flags reach embedded C, and the module is whole.
#: timeout 900
#: module answer -g -B KCFLAGS=-DANSWER=42 -e 'function f:long() %{ STAP_RETURN(ANSWER); %} global calls, stack probe syscall.exit_group { if (pid() == target()) calls <<< f() } probe process("'"$SAMPLES"'/app").function("leaf").call { stack = ubacktrace() } probe end { println(@count(calls), " ", @sum(calls)) print_ustack(stack) }'
. "$TESTLIB"

run 0 staprun answer.ko -c "$SAMPLES/app"
has out '^1 42$'
has out ' : leaf\+'
has out ' : _start\+'
