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
