#: module opens --example who-opens /the.secret
#: module signals --example who-signals
#: module slow --example slow-syscalls
#: module crash --example crash-stack
#: module tcp --example tcp-connections
#: module execs --example exec-log
#: module calls --example call-graph 'process.function("factorial")' -c $SAMPLES/workloads
#: module marks --example sdt-marks -c $SAMPLES/workloads
# The examples that print events as they happen.
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

# trace MODULE JOB [SETTING]
trace() {
	run 0 staprun "$1.ko" -c "$SAMPLES/workloads $2" "${@:3}"
}

# heads REGEX COUNT: so many lines match.
heads() {
	[[ $(grep -cE -- "$1" out) == "$2" ]] || fail "not $2 lines match '$1': $(cat out err)"
}

touch the.secret
ln -s the.secret link
trace opens open_link
heads ' opens ' 1
has out '^workloads \(pid [0-9]+, uid 0, child of .*\) opens /.*/the.secret$'
has out ' : open_link\+0x'
heads ' fails to open /.*/the.secret.gone: ENOENT$' 1

trace signals send_signals only=SIGUSR2
heads ' sends ' 1
has out '^workloads \(pid ([0-9]+), uid 0\) sends SIGUSR2 to workloads \(pid \1\)$'
has out ' : send_signals\+0x'

trace slow naps min_ms=100
heads '^[0-9]{3,} ms: workloads \(pid [0-9]+\) clock_nanosleep\(.*100000000.*\) = 0$' 3
heads ' : nap\+0x' 3
lacks out '^[0-9]{1,2} ms'

sleep 1000 &
await grep -q nanosleep /proc/$!/stack
run 0 staprun slow.ko -x $! -T 1
kill $!
heads '^[0-9]{4,} ms: sleep \(pid [0-9]+\) clock_nanosleep\(.*before the run\) has not returned$' 1

for module in opens crash tcp; do
	run 0 staprun $module.ko -T 0
	has err '^WARNING: nothing to report: no (process|TCP connection) '
done

run 1 staprun crash.ko -c "$SAMPLES/workloads crash"
has err 'Child process exited with signal 11'
heads '^workloads \(pid [0-9]+\) dies of SIGSEGV at address 0x10$' 1
line=$(grep -n 'the line that crashes' "$TOP/testsuite/samples/workloads.c")
has out " : store\+0x.*workloads.c:${line%%:*}\b"
has out ' : crash\+0x'

trace tcp make_connections
for host in '127\.0\.0\.1' '\[[0:]+1\]'; do
	port=$(sed -nE "s/^workloads +[0-9]+ connect $host:([0-9]+) +$host:4242$/\1/p" out)
	has out "^workloads +[0-9]+ accept +$host:4242 +$host:$port$"
done
heads '^workloads' 4

run 0 staprun execs.ko -c "sh -c '/bin/true one two; /missing 2>&-; /bin/true three'"
heads '^[0-9]{2}:[0-9]{2}:[0-9]{2} +[0-9]+ +[0-9]+ +0 /bin/true (one two|three)$' 2
lacks out ' 0 /missing'

trace calls recurse
sed 's/^[^:]*://' out >graph
is graph ' -> factorial n=0x3
   -> factorial n=0x2
     -> factorial n=0x1
     <- factorial return=0x1
   <- factorial return=0x2
 <- factorial return=0x6'

trace marks pass_marks trace=1
has out '^shop:sale \$arg1=0x2 \$arg2=0x14$'
tail -n 2 out >counts
is counts '         3 shop:sale
         1 shop:open'
