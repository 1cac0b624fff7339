# SPDX-License-Identifier: GPL-2.0-or-later
# Every public name of the tapset is described in docs/tapset.md, and checked by a case in a guest.
. "$TESTLIB"

"$TOP/scripts/tapset-reference" >tapset.md || fail "the reference cannot be made"
diff "$TOP/docs/tapset.md" tapset.md >&2 || fail "run scripts/tapset-reference >docs/tapset.md"

stap -r "$RELEASE" --dump-functions >functions
"$TOP/scripts/tapset-reference" --names >names
/usr/bin/python3 "$CASE_DIR/tools/untested.py" functions <names >untested
# No workload in a guest fires these aliases. panic and the source line functions are in vm/oops and
# stacks/kernel_lines, which start guests of their own.
# Cases replace qs_time and the filter_key functions, and check the addresses as filter keys.
is untested "alias _vfs.generic_file_readonly_mmap
alias ioblock_trace.bounce
alias ioscheduler_trace.elv_requeue_request
alias nfs.aop.release_page
alias sunrpc.clnt.restart_call
alias sunrpc.sched.delay
function ipmib_filter_key
function ipmib_local_addr
function ipmib_remote_addr
function linuxmib_filter_key
function panic
function print_backtrace_fileline
function print_stack_fileline
function print_ustack_fileline
function qs_time
function symfile
function symfileline
function symline
function tcpmib_filter_key"

# The reference reads the tapset with patterns, and must see what the translator does.
grep -oP '^\w+' functions | sort -u >translators
sed -n 's/^function \([^_]\)/\1/p' names | sort -u | diff translators - >&2 || fail "the functions differ"
