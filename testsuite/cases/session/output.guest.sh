# SPDX-License-Identifier: GPL-2.0-or-later
# Every line arrives whole and in order, or is counted.
#: module count -e 'global n; probe process(@1).function("hit") { printf("%d %200s\n", ++n, "x") }' "$SAMPLES/hammer"
#: module report -e 'probe begin { exit() } probe end { for (i = 1; i <= 30000; i++) printf("%d %100s\n", i, "x") }'
. "$TESTLIB"

in_order() {
	awk -v last="$2" '$1 != NR || $2 != "x" { bad = 1 } END { exit bad || NR != last }' "$1" ||
		fail "$1 does not hold the lines 1 to $2"
}

lost_lines() {
	grep -oE '[0-9]+ lines of output' err | awk '{ sum += $1 } END { print sum + 0 }'
}

here=$PWD
cd "$(mktemp -d)" || exit

run 0 staprun -s 1 "$here/count.ko" -c "$SAMPLES/hammer 2 10000"
is err ""
in_order out 20000

# A reader that stalls until the program has finished.
staprun -s 1 "$here/count.ko" -c "$SAMPLES/hammer 2 10000; touch finished" 2>err |
	{
		await test -e finished
		cat >out
	}
has err 'lines of output .* were lost because the buffer was full'
lacks out '[^x]$'
(($(wc -l <out) + $(lost_lines) == 20000)) || fail "$(wc -l <out) lines arrived: $(cat err)"

# An end probe's report is larger than the buffer, and waits for its reader.
staprun -s 1 "$here/report.ko" 2>err | {
	sleep 1.5
	cat >out
}
is err ""
in_order out 30000

run 1 staprun -o /dev/full "$here/report.ko"
has err '^ERROR: cannot write .*No space left on device; 30000 lines of output'

staprun "$here/report.ko" 2>err | head -1 >out
((PIPESTATUS[0] == 1)) || fail "a closed pipe did not give status 1"
is err ''

run 1 sh -c "exec staprun '$here/report.ko' >&-"
has err '^ERROR: cannot write .*Bad file descriptor; 30000 lines of output'

run 0 staprun -o part -S 1,2 "$here/report.ko"
[[ $(echo part*) == "part.2 part.3" ]] || fail "-S left $(echo part*)"
lacks part.2 '[^x]$'
has part.3 '^30000 '
