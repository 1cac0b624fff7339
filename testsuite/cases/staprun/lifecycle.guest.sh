# SPDX-License-Identifier: GPL-2.0-or-later
# However a run ends, its module goes.
#: module waits -e 'global n; probe begin { log("begin") } probe timer.ms(1) { n++ } probe end { if (n >= 0) log("end") }'
. "$TESTLIB"

start() {
	rm -f out
	setsid staprun waits.ko "$@" >out 2>err &
	front_end=$!
	await grep -q begin out
	supervisor=$(pgrep -P "$front_end")
	worker=$(pgrep -P "$supervisor")
}

finish() {
	local status=0
	wait "$front_end" || status=$?
	((status == $1)) || fail "status $status, not $1: $(cat err)"
}

is_gone() {
	[[ ! -e /sys/module/waits ]]
}

for signal in INT TERM HUP; do
	start -c 'sleep 600'
	command=$(pgrep -P "$worker")
	kill -"$signal" "$front_end"
	finish 0
	is out $'begin\nend'
	is_gone || fail "the module outlived SIG$signal"
	[[ ! -e /proc/$command ]] || fail "the command outlived SIG$signal"
done

start
staprun waits.ko 2>second && fail "a module was loaded twice"
has second '^ERROR: the kernel refused module waits: File exists'
kill -KILL "$front_end"
await is_gone

start
kill -KILL -- -"$front_end"
await is_gone

start
kill -KILL "$worker"
finish 1
has err '^ERROR: the process that ran the module ended before the script did'
is_gone || fail "the module outlived its worker"

# With the supervisor gone too, the next run clears up.
start
kill -KILL "$supervisor" "$worker"
finish 1
is_gone && fail "something else unloaded the module"
await grep -qx 0 /sys/module/waits/refcnt
run 0 staprun -T 0 waits.ko
is out $'begin\nend'
