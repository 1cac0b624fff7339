# Bad command lines get one message that names the flag, and status 1.
. "$TESTLIB"

refused() {
	run 1 stap -r "$RELEASE" -p1 -e 'probe begin {}' "${@:2}"
	has err "^ERROR: .*$1"
	is out ''
}

refused "'0' is not valid for -p" -p0
refused "'a-b' is not valid for -m" -m a-b
refused "is not valid for -D" '-DA=1;b'
refused "is not valid for -G" -G name
refused "is not valid for -x" -x 12x
refused "is not valid for -s" -s 4096
refused "is not valid for -S" -S 1,
refused "is not valid for -T" -T 0
refused "is not valid for -r" -r ../x
refused "is not valid for -B" -B "A=\$(shell id)"
refused "is not valid for -c" -c ' '
refused "is not valid for --vp" --vp 000000
refused "is not valid for --runtime" --runtime=bpf
refused "-e is given twice" -e 'probe end {}'
refused "-e cannot be given with -l" -l begin
refused "-c and -x cannot" -c true -x 1
refused "-w and -W cannot" -w -W
refused "needs guru mode" --suppress-time-limits
refused "future version" --compatible 9.1
refused "-o needs a value" -o
refused "--ldd takes no value" --ldd=1
refused "there is no flag -Z" -Z
refused "there is no flag --skip-badvras" --skip-badvras
has err 'did you mean --skip-badvars'
for flag in -b --dyninst --use-server --monitor --tmpdir=/; do
	refused "SystemTap's ${flag%=*} is not supported" "$flag"
done

run 1 stap
has err 'no script was given'
run 1 stap -r "$RELEASE" -p1 missing.stp
has err "cannot read the script 'missing.stp': No such file"
run 1 stap -r "$RELEASE" -p1 "$SAMPLES/app"
has err 'not a script'
run 1 stap --example no-such-example
has err "there is no example 'no-such-example'"

run 0 stap --version
has out 'version 5\.[0-9]+/.*Spile'
run 0 stap --help
sed 's/\\-/-/g' "$TOP/docs/stap.1" >manual
while read -r flag _; do
	has manual "^\.B[IR]? (.* )?\"?$flag\b"
done < <(grep '^  -' out)

refused "'1234' is not valid for -p" -p 1234
has err 'use -x PID'
run 0 stap --example latency --help
has out '^  stap --example latency '
run 1 stap -r "$RELEASE" -p2 --example latency vfs_read
has err "^  stap --example latency 'kernel.function"
run 1 stap -r "$RELEASE" -p2 --example cpu-profile "$SAMPLES/app"
has err "write -c $SAMPLES/app"
