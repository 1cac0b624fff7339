#: module opensnoop --example opensnoop
#: module runqlat --example runqlat
#: module tcplife --example tcplife
#: module tcpretrans --example tcpretrans
#: module funccount --example funccount 'kernel.function("set_fs_pwd")'
#: module stackcount --example stackcount 'syscall.chdir'
#: module cachestat --example cachestat
#: module biosnoop --example biosnoop
#: module filetop --example filetop
#: module syscount --example syscount
#: needs module:loop
# The examples that have the names of BCC's tools, each against a job whose answer is known.
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

# trace MODULE JOB [SETTING]
trace() {
	run 0 staprun "$1.ko" -c "$SAMPLES/workloads $2" "${@:3}"
}

# lines REGEX COUNT: so many match.
lines() {
	[[ $(grep -cE -- "$1" out) == "$2" ]] || fail "not $2 lines match '$1': $(cat out err)"
}

touch link
trace opensnoop open_link
lines '^[0-9]+ +workloads +3 - +link$' 1
lines '^[0-9]+ +workloads +-1 ENOENT +the.secret.gone$' 1
trace opensnoop open_link failed=1
lacks out ' link$'
lines ' the.secret.gone$' 1

# The process also switches before the run, and after it has counted. In a slow guest, some of its
# 200 sleeps are over before it has left the CPU.
trace runqlat doze
waits=$(sed -n 's/ waits; .*//p' out) switches=$(sed -n 's/^switches //p' out)
((waits >= 100 && waits > switches - 50 && waits < switches + 50)) || fail "$(cat out)"

trace tcplife transfer
lines '^[0-9]+ +workloads +127.0.0.1:[1-9][0-9]+ +127.0.0.1:4243 +3000 +500 +[0-9]{3,}$' 1
lines '^[0-9]+ +workloads +127.0.0.1:4243 +127.0.0.1:[0-9]+ +500 +3000 +[0-9]{3,}$' 1
lines workloads 2

trace tcpretrans transfer
lines ' 127.0.0.1:4243 +TCP_ESTABLISHED$' "$(sed -n 's/^retransmitted //p' out)"

trace funccount make_calls
lines '^ +70 set_fs_pwd$' 1

trace stackcount make_calls
# Some compilers make two calls of the one in the source.
awk '/ hits in workloads:$/ { hits += $1 } END { print hits }' out >hits
is hits 100
has out ' : make_calls\+0x'

# Each call is in one of the reports.
cat >job <<END
$SAMPLES/workloads make_calls
until grep -q ^chdir out; do sleep 0.2; done
$SAMPLES/workloads make_calls
END
run 0 staprun syscount.ko -c 'sh job' interval=1 top=100
awk '$1 == "chdir" { reports++; calls += $2; failed += $3 } END { print (reports > 1), calls, failed }' out >sums
is sums '1 200 60'

image=/tmp/classics.disk
run 0 staprun filetop.ko -c "sh -c 'dd if=/dev/zero of=$image bs=64k count=128; dd if=$image of=/dev/null bs=1k count=5'"
lines "^[0-9]+ +dd +0 +128 +0 +8388608 $image$" 1
lines "^[0-9]+ +dd +5 +0 +5120 +0 $image$" 1
lacks out /dev/

modprobe loop
disk=$(losetup --find --show $image)
trap 'losetup -d "$disk"; rm $image' EXIT
run 0 staprun biosnoop.ko -c "dd if=$disk of=/dev/null bs=8k skip=2 count=3 iflag=direct"
awk -v disk="${disk#/dev/}" '$3 == disk { print $1, $4, $5, $6 }' out >requests
is requests 'dd R 32 8192
dd R 48 8192
dd R 64 8192'

# The disk is read three times, and its cache lasts while it is open. Programs add some pages.
pages=$((8388608 / $(getconf PAGESIZE)))
exec 3<"$disk"
run 0 staprun cachestat.ko -c "cat $disk $disk $disk >/dev/null"
exec 3<&-
read -r _ hits misses _ < <(tail -n 1 out)
((misses >= pages && misses < pages + 400 && hits > 2 * pages - 400 && hits < 2 * pages + 400)) ||
	fail "not $pages misses and twice as many hits: $(cat out)"
