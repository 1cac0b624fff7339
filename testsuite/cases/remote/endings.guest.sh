# SPDX-License-Identifier: GPL-2.0-or-later
# The streams of one host, and the ways in which a remote run ends.
#: timeout 600
#: module warm $CASE_DIR/lib/hosts.stp
. "$TESTLIB"
# shellcheck source=testsuite/cases/remote/lib/sshd.sh
. "$CASE_DIR/lib/sshd.sh"

script=$CASE_DIR/lib/hosts.stp

# start HOSTS FLAG...: in a process group of its own, as on a terminal.
start() {
	local hosts=$1
	shift
	rm -f out
	set -m
	stap "$@" -G waits=1 "$script" >out 2>err &
	stap=$!
	set +m
	await awk "/begin/ { n++ } END { exit n != $hosts }" out
}

finish() {
	local status=0
	wait "$stap" || status=$?
	((status == $1)) || fail "status $status, not $1: $(cat err)"
}

run 1 stap --remote one -o script.out "$script" -c "sh -c 'cat; echo \"\$0\" >&2; exit 3' 'a b'" <<<input
is out input
is script.out $'begin 0 one\nend 0'
is err $'a b\nWARNING: Child process exited with status 3'

# One connection breaks; the other host runs on until Ctrl-C.
start 2 --remote one --remote two
kill -KILL "$(pgrep -P "$stap" -f -- '-- one ')"
await grep -q '^ERROR: one: .* ended before the script did' err
await awk '/^stap_/ { n++ } END { exit n != 1 }' /proc/modules
kill -INT -- "-$stap"
finish 1
has out '^end 1$'
lacks out '^end 0'
lacks err 'two'
no_module || fail "a module outlived Ctrl-C"

# A connection that only falls silent.
SPILE_REMOTE_TIMEOUT=8 start 1 --remote one -c 'sleep 601'
await pgrep -xf 'sleep 601' >/dev/null
ssh=$(pgrep -P "$stap" -x ssh)
kill -STOP "$ssh"
await no_module
await eval "! pgrep -xf 'sleep 601'" >/dev/null
kill -CONT "$ssh"
finish 1
has err '^ERROR: .* ended before the script did'

start 1 --remote one
kill -KILL "$stap"
await no_module
