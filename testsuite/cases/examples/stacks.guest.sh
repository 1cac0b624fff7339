#: module cpu --example cpu-profile --folded=-
#: module off_cpu --example off-cpu --folded=-
#: module leaks --example leaks --folded=- -c $SAMPLES/workloads
#: module jemalloc --example leaks --folded=- -c "env LD_PRELOAD=libjemalloc.so.2 $SAMPLES/workloads"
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

leaked='4000 bytes in 1 blocks from:
500 bytes in 5 blocks from:
210 bytes in 1 blocks from:
128 bytes in 1 blocks from:
64 bytes in 1 blocks from:'
profile leaks leak
grep '^[0-9]' out >sizes
is sizes "$leaked"
has folded '^_start;.*;main;leak;lose_some(;[a-z_]*malloc)? 500$'
has out '^Total: 4902 bytes in 9 blocks, of 11 allocated; 0 bytes in 0 mappings$'

profile leaks leak_more
grep '^[0-9]' out >sizes
is sizes "5000000 bytes in 1 blocks from:
$((7 * $(getconf PAGESIZE))) bytes in 2 mappings from:
192 bytes in 1 blocks from:
77 bytes in 1 blocks from:"

# The C++ library, which jemalloc links, keeps a block of its own.
run 0 staprun jemalloc.ko -c "env LD_PRELOAD=libjemalloc.so.2 $SAMPLES/workloads leak"
grep -E '^[0-9]{1,4} bytes' out >sizes
is sizes "$leaked"
has out ' 0 bytes in 0 mappings$'

profile locks contend
mutex=$(sed -n 's/^mutex //p' out)
has out "^[0-9]+ us in 1 waits for workloads $mutex \(mutex\):$"
has folded "^locks;workloads $mutex \(mutex\);.*;want_lock;.*pthread_mutex_lock.* [0-9]+$"
sed '1,/the holder released it at:$/d; /^Idle/,$d' out >holder
has holder ' : contend\+0x'

# A deadlock that is older than the run. The main thread only waits for the others' end.
"$SAMPLES/deadlock" &
victim=$!
trap 'kill $victim' EXIT
await has_deadlocked $victim
run 0 staprun locks.ko --folded=folded -x $victim -T 1
for names in 'left right_first left_first' 'right left_first right_first'; do
	read -r lock waiter holder <<<"$names"
	has folded "^locks;deadlock 0x\w+ \($lock\);.*;$waiter;take;.* [0-9]{7,}$"
	has out "^Thread [0-9]+ still waits for deadlock 0x\w+ \($lock\), which thread [0-9]+ holds"
	sed -nE "/ us in .*\($lock\):/,/^[0-9I]/p" out | sed '1,/the holder .* is still at:$/d' >holder
	has holder " : $holder\+0x"
done
has folded '^idle;deadlock 0x\w+;_start;.*;main;'
lacks folded '^locks.*;main;'
run 0 staprun off_cpu.ko --folded=folded -x $victim -T 1
for function in main left_first right_first; do
	(($(sum ";$function;.*futex") >= 1000000)) || fail "$function's wait is missing: $(cat folded)"
done

run 0 staprun locks.ko -c true
is err 'WARNING: nothing to report: no thread waited for a lock'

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
