#: module counts --example syscall-counts
#: module latency --example latency 'process.function("nap")' -c $SAMPLES/workloads
#: module disks --example block-latency
#: needs module:loop
# The examples that end with a table or a histogram.
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

run 0 staprun counts.ko -c "$SAMPLES/workloads make_calls"
has out '^workloads +chdir +100 +30$'
lacks out '^staprun'

run 0 staprun latency.ko -c "$SAMPLES/workloads naps"
has out '^nap: 3 calls; in us, min [0-9]{6,}, '
has out '^ *[0-9]{5,} \|@+ +[1-3]$'

modprobe loop
truncate -s 1M /tmp/examples.disk
disk=$(losetup --find --show /tmp/examples.disk)
trap 'losetup -d "$disk"; rm /tmp/examples.disk' EXIT
run 0 staprun disks.ko -c "sh -c 'dd if=/dev/zero of=$disk bs=4k count=20 oflag=direct &&
	dd if=$disk of=/dev/null bs=4k count=7 iflag=direct'"
has out "^${disk#/dev/} write: 20 requests; "
has out "^${disk#/dev/} read: 7 requests; "
