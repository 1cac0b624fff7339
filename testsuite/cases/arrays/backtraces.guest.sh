# 100,000 elements that share 1,000 backtraces fit in 16 MB, and an end probe prints them in order.
# An emulated guest is slow enough for the overload check to shed events.
#: module held -DMAXMEMORY=15000 -DSTP_NO_OVERLOAD $CASE_DIR/scripts/backtraces.stp
. "$TESTLIB"

run 0 staprun held.ko -c "$SAMPLES/frames distinct=1000"
is err ''
{
	echo '100000 elements, 1000 stacks'
	seq -f '%.0f root' 99999 -1 0
} >expected
cmp expected out || fail "the output starts: $(head -n 3 out)"
