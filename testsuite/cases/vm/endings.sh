# However a --vm run ends, no process and no temporary file outlives it.
. "$TESTLIB"

mkdir tmp
export TMPDIR=$PWD/tmp
script='probe begin { println("started") } probe end { println("ended") }'

is_gone() {
	[[ ! -e /proc/$1 ]] || grep -q '^State:.Z' "/proc/$1/status"
}

# Starts stap in a process group of its own, as a shell on a terminal would.
start() {
	rm -f out
	set -m
	stap --vm -r "$RELEASE" "$@" >out 2>err &
	stap=$!
	set +m
	await grep -q started out
	mapfile -t children < <(pgrep -P "$stap")
	((${#children[@]} == 5)) ||
		fail "stap has ${#children[@]} children, not its cleanup process, staprun, QEMU and two daemons"
}

start -e "$script"
kill -INT -- "-$stap"
wait "$stap" || fail "status $? after Ctrl-C: $(cat err)"
is out 'started
ended'
is err ''
for child in "${children[@]}"; do
	is_gone "$child" || fail "process $child outlived Ctrl-C"
done
rmdir tmp || fail "files were left: $(ls tmp)"
mkdir tmp

start -e "$script"
kill -KILL "$stap"
for child in "${children[@]}"; do
	await is_gone "$child"
done
rmdir tmp || fail "files were left after kill -9: $(ls tmp)"
