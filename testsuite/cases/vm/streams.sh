# --vm passes on the output, the input and the status, and shares the folder and the environment.
. "$TESTLIB"

mkdir 'a folder, with spaces' && cd 'a folder, with spaces' || exit
export GREETING='from the host'
run 1 stap --vm -r "$RELEASE" -e 'probe begin { println("begin") } probe end { warn("end") }' \
	-c 'sh -c "cat >copy; echo \$GREETING; echo \$PWD >&2; uname -r; exit 7"' <<<'some input'
is out "begin
from the host
$RELEASE"
is copy 'some input'
has err '/a folder, with spaces$'
has err '^WARNING: end$'
has err '^WARNING: Child process exited with status 7$'

# Thousands of exchanges in both directions, in which one lost wake-up would hang the run.
head -c 4000000 /dev/urandom >random
run 0 stap --vm -r "$RELEASE" -o 'script output' -e 'probe begin { println("begin") } probe end { warn("end") }' \
	-c cat <random
cmp out random || fail "the bytes changed on their way through the guest"
is 'script output' begin

# No stdin, and a folder that must not be shared.
run 0 env -C /proc stap --vm -r "$RELEASE" -e 'probe begin { println("begin") } probe end { warn("end") }' \
	-c "sh -c 'cat; pwd'" <&-
is out $'begin\n/'

SPILE_VM_KERNEL_ARGUMENTS=spile.mark=1 run 0 stap --vm -r "$RELEASE" -e 'probe begin { println("begin") } probe end { warn("end") }' \
	-c 'cat /proc/cmdline'
has out ' spile\.mark=1$'
