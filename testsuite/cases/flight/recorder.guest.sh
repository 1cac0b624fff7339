# SPDX-License-Identifier: GPL-2.0-or-later
# A detached script keeps its newest output, and loses none without saying so.
#: timeout 400
#: module counts -e 'global n; probe begin { log("begin") } probe procfs("go").write { for (i = strtol($value, 10); i > 0; i--) printf("%063d\n", ++n) } probe procfs("fail").write { error("asked to") } probe end { log("end") }' -DMAXACTION=100000
#: module stacks -e 'global b; probe syscall.getppid { if (execname() == "late") b = ubacktrace() } probe procfs("reason").read { $value = backtrace_end_reason(b) } probe end { print_ustack(b) }'
#: module fails -e 'probe begin { log("said"); error("at once") }'
#: module warm -e 'probe begin { log("begin") } probe end { log("end") }'
. "$TESTLIB"

print_lines() {
	echo "$1" >/proc/systemtap/counts/go
}

attach() {
	rm -f out
	staprun -A "$@" >out 2>err &
	client=$!
}

leave() {
	local status=0
	kill "-$1" "$client"
	wait "$client" || status=$?
	((status == $2)) || fail "status $status, not $2, after SIG$1: $(cat err)"
}

is_gone() {
	[[ ! -e /sys/module/$1 ]] && ! pgrep -x spile-recorder >/dev/null
}

# It returns even to a shell that waits for the end of its output.
said=$(staprun -L -s 1 counts.ko 2>&1) || fail "$said"
[[ $said == *'"staprun -A counts"' ]] || fail "it said: $said"
run 1 staprun -L counts.ko
has err "^ERROR: a detached script is already named 'counts'"
run 1 setpriv --reuid 1 staprun -A counts
has err 'hint: run it with sudo'

print_lines 2
attach counts
await grep -q '^0*2$' out
has out '^begin$'
staprun -A counts 2>second && fail "two were attached"
has second '^ERROR: another staprun is attached to counts'
leave QUIT 0
has err 'runs on, detached'

# Over twice what it keeps. What was overwritten and what is left add up.
for _ in {1..40}; do print_lines 1000; done
attach counts.ko
await grep -q '^0*40002$' out
leave INT 0
await is_gone counts
lost=$(sed -n 's/^WARNING: \([0-9]*\) lines .* of older output were overwritten$/\1/p' err)
((lost > 0)) || fail "nothing was overwritten: $(cat err)"
{ seq -f %063g $((3 + lost)) 40002 && echo end; } | cmp - out || fail "it is not the newest that is left"

# Neither killing a client nor a run-time error loses anything.
run 0 staprun -L counts.ko
attach counts
await grep -q begin out
{ kill -KILL "$client" && wait "$client"; } 2>/dev/null
print_lines 1
echo >/proc/systemtap/counts/fail
await test ! -e /sys/module/counts
run 1 staprun -A counts
has out '^0*1$'
has err '^ERROR: asked to'
run 1 staprun -A counts
has err "^ERROR: no detached script is named 'counts'"

run 1 staprun -L fails.ko
is out said
has err '^ERROR: at once'
await is_gone fails

# A program that comes and goes while nobody is attached has a whole, named stack.
run 0 staprun -L stacks.ko
cp /bin/bash late
# It is no target, so it waits only 100 ms for its tables.
await eval './late -c : && ! grep -q tables-not-loaded /proc/systemtap/stacks/reason'
rm late
attach stacks
await eval "ls -l /proc/$client/fd | grep -q eventfd"
leave TERM 0
has out ' : getppid\+'
has out ' : main\+.*/late\]$'
has out ' : _start\+'

run 0 staprun -L counts.ko
run 0 staprun -L stacks.ko
run 0 staprun -d counts
is err 'WARNING: 2 lines (10 bytes) of output were never read'
[[ ! -e /sys/module/counts && -e /sys/module/stacks ]] || fail "-d took the wrong module"
run 0 staprun -w -d '*'
is err ''
await is_gone stacks
run 1 staprun -d counts
has err "^ERROR: no detached script is named 'counts'"

run 0 staprun -L counts.ko
kill -KILL "$(pgrep -x spile-recorder)"
await is_gone counts
run 0 staprun -d '*'

run 0 stap -F -o log -e 'probe begin { log("begin") } probe end { log("end") }'
daemon=$(cat out)
kill -USR2 "$daemon"
await test -e log.1
kill "$daemon"
await test ! -e "/proc/$daemon"
is log begin
is log.1 end

run 0 stap -F -m named -e 'probe begin { log("begin") } probe end { log("end") }'
run 0 staprun -A -T 1 named
run 0 staprun -w -d named
