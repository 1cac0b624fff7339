# SPDX-License-Identifier: GPL-2.0-or-later
# Helpers for shell cases, which read this file with: . "$TESTLIB"

fail() {
	echo "failed at line ${BASH_LINENO[-2]}: $*" >&2
	exit 1
}

skip() {
	echo "$*"
	exit 77
}

# run STATUS COMMAND...: runs it with its output in ./out and ./err, and checks its status.
run() {
	local expected=$1 status=0
	shift
	"$@" >out 2>err || status=$?
	[[ $status == "$expected" ]] || fail "status $status, not $expected, from $*: $(cat out err)"
}

# has FILE REGEX and lacks FILE REGEX: some line matches, or none does.
has() {
	grep -qE -- "$2" "$1" || fail "nothing matches '$2' in $1: $(cat "$1")"
}

lacks() {
	[[ -e $1 ]] || fail "$1 does not exist"
	! grep -qE -- "$2" "$1" || fail "'$2' matches in $1: $(cat "$1")"
}

# is FILE TEXT: the file holds exactly these lines.
is() {
	[[ $(cat "$1") == "$2" ]] || fail "$1 holds '$(cat "$1")', not '$2'"
}

# await COMMAND...: until it succeeds. The case's time limit ends a wait that is in vain.
await() {
	until "$@" 2>/dev/null; do sleep 0.1; done
}

# has_deadlocked PID: two of its threads wait in futex() for a mutex, with no timeout.
has_deadlocked() {
	[[ $(cut -d ' ' -f 4,5 /proc/"$1"/task/*/syscall | grep -c '^0x2 0x0$') == 2 ]]
}
