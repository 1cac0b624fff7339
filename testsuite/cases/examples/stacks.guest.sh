#: module cpu --example cpu-profile --folded=-
#: module off_cpu --example off-cpu --folded=-
#: module leaks --example leaks --folded=- -c $SAMPLES/workloads
#: module locks --example lock-contention --folded=-
#: module faults --example page-faults --folded=-
# The examples that add something up by stack, in print and as profiles.
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

# profile MODULE JOB
profile() {
	run 0 staprun "$1.ko" --folded=folded -c "$SAMPLES/workloads $2"
	lacks err 'the profile'
}

# The total of the stacks that match.
sum() {
	grep -E -- "$1" folded | awk '{ sum += $NF } END { print sum + 0 }'
}

profile cpu compute
hot=$(sum '^workloads;_start;.*;main;compute;hot[; ]') warm=$(sum ';main;compute;warm[; ]')
((hot > warm && hot < 9 * warm)) || fail "far from 3 to 1: $(cat folded)"
lacks folded '^(swapper|bash)'
has out '^[0-9]+ samples in workloads:$'
has out ' : hot\+0x'

# A sleep's timer starts a moment before the task leaves the CPU.
profile off_cpu naps
(($(sum '^workloads;_start;.*;main;naps;nap;.*;do_nanosleep;schedule') > 150000)) ||
	fail "three naps are missing: $(cat folded)"
has out '^[0-9]+ us in [1-3] waits of workloads:$'

profile leaks leak
grep '^[0-9]' out >sizes
is sizes '4000 bytes in 1 blocks from:
500 bytes in 5 blocks from:
210 bytes in 1 blocks from:
128 bytes in 1 blocks from:
64 bytes in 1 blocks from:'
has folded '^_start;.*;main;leak;lose_some(;[a-z_]*malloc)? 500$'

profile locks contend
mutex=$(sed -n 's/^mutex //p' out)
has out "^[0-9]+ us in 1 waits for workloads $mutex:$"
has folded "^workloads $mutex;.*;want_lock;.*pthread_mutex_lock.* [0-9]+$"

profile faults touch_pages
has out '^300 faults in workloads:$'
has folded '^workloads;_start;.*;main;touch_pages 300$'

# With no target, every task is watched.
staprun -v off_cpu.ko --folded=folded >out 2>log &
await grep -q 'probes are armed' log
"$SAMPLES/workloads" naps
kill $!
wait $! || fail "status $? after SIGTERM: $(cat log)"
has folded '^workloads;.*;do_nanosleep;schedule'
lacks folded '^swapper'
