# Each first attempt that fails is told the form that works, and that form does.
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

analyze() {
	run "$1" stap -r "$RELEASE" -p2 "${@:2}"
}

analyze 1 -e 'probe syscall.openat { printf("%s", $filename) }'
has err 'hint: .* user_string\(\$filename\) or write filename,'
lacks err '__|kernel_string'
analyze 1 -e 'probe syscall.openat { if ($filename == "a") exit() }'
has err 'hint: .* user_string\(\$filename\)'
analyze 1 -e 'probe syscall.read { printf("%s", $buf) }'
has err 'hint: .* user_string\(\$buf\)$'
analyze 0 -e 'probe syscall.openat.return { printf("%s", filename) }'
has err 'hint: .*@entry\(user_string\(\$filename\)\)'
analyze 0 -e 'probe begin { if (execname == "ls") printf("%d %s", pid, comm) }'
[[ $(grep -o 'function [a-z]*()' err | tr '\n' ,) == 'function execname(),function pid(),function execname(),' ]] ||
	fail "$(cat err)"

analyze 1 -e "probe process(\"$SAMPLES/workloads\").function(\"malloc\") { exit() }"
has err 'hint: it is in a library: write process\("/.*/libc[-.].*"\).function\("malloc"\)'
analyze 0 -e "probe $(sed -n 's/.*library: write //p' err) { exit() }"
analyze 1 -e 'probe process("libm.so.6").function("getpid") { exit() }'
has err 'hint: it is in a library: .*/libc[-.]'
run 0 stap -r "$RELEASE" -l 'process("libc.so.6").function("getpid").call'
has out '^process\("/.*/libc[-.]'
run 0 stap -r "$RELEASE" -l 'process("libapp.so").function("*").call' -c "$SAMPLES/app"
has out '^process\("/.*/libapp.so"\)'
analyze 1 -e 'probe process("libmissing.so.1").function("f") { exit() }'
has err "cannot find 'libmissing.so.1' in the library path"

analyze 1 --example latency vfs_read
has err "hint: for a function, write 'kernel.function\\(\"vfs_read\"\\)'"
analyze 1 --example latency
has err 'needs an argument: POINT'
for example in cpu-profile off-cpu; do
	analyze 1 --example $example ./app
	has err 'hint: to run and trace it, write -c \./app$'
done
analyze 1 --example off-cpu 1234
has err 'hint: .* -x 1234'
analyze 1 --example off-cpu top=1
has err 'hint: .* -G top=1$'
run 1 stap -p 1234 --example cpu-profile
has err 'hint: .* -x 1234$'
run 0 stap --example cpu-profile --help
has out '^Argument: \[HZ\]'
has out '^  -G top=3 +how many stacks to print$'

for program in 'BEGIN { exit(); }' 'kprobe:vfs_read /pid == $1/ { @[comm] = count(); }' \
	$'#include <linux/path.h>\n/* a */ k:vfs_open { @ = hist(arg0) }'; do
	analyze 1 -e "$program"
	has err "looks like bpftrace's language"
	[[ $(grep -c 'hint:' err) == 1 ]] || fail "more than one hint: $(cat err)"
	has err 'hint: bpftrace.md'
done
run 1 stap -r "$RELEASE" -l 'tracepoint:syscalls:*'
has err "looks like bpftrace's language"

for flags in '-x nginx' '-x 1,a' '--comm=./app' '--cgroup=/a/../b' '--container=web'; do
	# shellcheck disable=SC2086 # it holds several words
	analyze 1 $flags -e 'probe begin {}'
	has err "is not valid for ${flags%%[ =]*}\$"
done
analyze 1 -x 1 --comm=init -e 'probe begin {}'
has err '-x and --comm cannot both be given'
