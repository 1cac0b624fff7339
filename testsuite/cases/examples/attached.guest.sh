#: module locks --example lock-contention
#: module slow --example slow-syscalls
#: module tcp --example tcp-connections
#: module tcplife --example tcplife
#: module filetop --example filetop
#: module syscount --example syscount
# Examples that are started while a process already waits, and see that wait end.
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

# attach MODULE JOB WAIT COMMAND: starts the job, and once it sleeps in WAIT, runs the command.
attach() {
	"$SAMPLES/workloads" "$2" >/dev/null &
	await grep -q "$3" /proc/$!/stack
	echo "$4; while [ -e /proc/$! ]; do sleep 0.1; done" >job
	run 0 staprun "$1.ko" --comm=workloads -c 'bash job' "${@:5}"
}

mkfifo gate
attach locks hold_lock fifo_open 'sleep 0.2; : >gate' top=1
sed '/^Idle/,$d' out >locks
has locks '^[0-9]{6,} us in 1 waits for workloads 0x\w+ \(mutex\):$'
has locks ' : hold_lock_during\+0x'

attach slow hold_lock fifo_open 'sleep 0.2; : >gate'
has out '^[0-9]{3,} ms: workloads \(pid [0-9]+\) openat\(.*before the run\) = 3$'

client='rm -f sent; exec 3<>/dev/tcp/127.0.0.1/4244; until [ -e sent ]; do sleep 0.1; done; exec 3<&-'
attach tcp serve_file accept "$client"
has out '^workloads +[0-9]+ accept +127.0.0.1:4244 '

attach filetop serve_file accept "$client"
has out '^[0-9]+ +workloads +1 +0 +700 +0 .*/workloads$'

# The server's end is reset, and so never closes by itself.
echo "$SAMPLES/workloads serve_file & until grep -q accept /proc/\$!/stack; do sleep 0.1; done; $client; wait" >job
run 0 staprun tcplife.ko -c 'bash job'
has out '^[0-9]+ +workloads +127.0.0.1:4244 +127.0.0.1:[0-9]+ +700 +0 +[0-9]+$'

# This call returns in a later interval than that of its entry.
run 0 staprun syscount.ko -c 'sleep 2' interval=1 top=100
has out '^clock_nanosleep +0 +0 +[0-9]{7,}$'
