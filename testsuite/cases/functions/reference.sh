# SPDX-License-Identifier: GPL-2.0-or-later
# Every public name of the tapset is described in docs/tapset.md, and used by a case in a guest.
. "$TESTLIB"

"$TOP/scripts/tapset-reference" >tapset.md || fail "the reference cannot be made"
diff "$TOP/docs/tapset.md" tapset.md >&2 || fail "run scripts/tapset-reference >docs/tapset.md"

"$TOP/scripts/tapset-reference" --names >names
/usr/bin/python3 "$CASE_DIR/tools/untested.py" <names >untested
# No workload in a guest brings these aliases about. The functions are in vm/oops and
# stacks/kernel_lines, which start guests of their own.
is untested "alias ioblock_trace.bounce
alias ioscheduler_trace.elv_requeue_request
alias nfs.aop.release_page
alias sunrpc.clnt.restart_call
alias sunrpc.sched.delay
function panic
function print_backtrace_fileline
function print_stack_fileline
function print_ustack_fileline
function symfile
function symfileline
function symline"

# The reference reads the tapset with patterns, and must see what the translator does.
stap -r "$RELEASE" --dump-functions | grep -oP '^\w+' | sort -u >translators
sed -n 's/^function \([^_]\)/\1/p' names | sort -u | diff translators - >&2 || fail "the functions differ"
