# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash disable=SC2034 # the cases use these
# `make check-interpreters` sets the variables, and those that ask for the long workloads.
# shellcheck source=testsuite/cases/interpreters/lib/common.sh
. "$CASE_DIR/lib/common.sh"

java="${SPILE_TEST_JAVA:-java} -XX:-UsePerfData -Xmx128m -cp $SAMPLES/java"
node=${SPILE_TEST_NODE:-node}

# A frame without a name is at fault unless it is in a file, which may be stripped as Debian's Node is.
mark_unnamed_frames() {
	awk 'function padded(hex) { return substr("0000000000000000" hex, length(hex) + 1) }
	NR == FNR {
		if ($2 ~ /x/ && $6 ~ /^\// && split($1, range, "-"))
			ends[padded(range[1])] = padded(range[2])
		next
	}
	{
		while ((at = index($0, "?"))) {
			address = "" substr($0, at - 16, 16)
			name = "[missing: name];"
			for (start in ends)
				if (address >= start && address < ends[start])
					name = ""
			$0 = substr($0, 1, at - 17) name substr($0, at + 1)
		}
		print
	}' maps out >marked
	mv marked out
}

# sample COUNT COMMAND [OPTION]: attaches once that has made ./ready, and leaves the samples in ./out.
sample() {
	local target
	rm -f ready
	$2 &
	target=$!
	await test -e ready
	cat /proc/$target/maps >maps
	run 0 staprun samples.ko "${@:3}" -x $target wanted="$1"
	kill -KILL $target 2>/dev/null
	wait $target 2>/dev/null
	mark_unnamed_frames
}

# refused PROGRAM RUNTIME REASON: its stack is native and complete, and one warning says why.
refused() {
	sample 50 "$1"
	has out '^[0-9]+ root \.\.\.$'
	lacks out ';'
	has err "^WARNING: backtraces through .*, which is $2, have no script frames because $3"
	[[ $(grep -c 'script frames' err) == 1 ]] || fail "$(cat err)"
}

# At least 98% of the samples in ./out reach the thread's start, and have no marker.
nearly_all_complete() {
	local all lacking
	all=$(count .)
	lacking=$((all - $(count '^[0-9]+ root ') + $(count '^[0-9]+ root .*\[missing')))
	echo "$lacking of $all samples are truncated or lack a name"
	((all > 200 && lacking * 50 <= all)) || fail "too few are complete: $(cat err)"
}

# split_is_right FUNCTIONS CALLERS: a complete stack that has one of those has these before it, and
# the shares are as known. They leave out calls of the runtime, where one pause for the collector can
# take dozens of samples in a row.
split_is_right() {
	grep -E "^[0-9]+ root .*$1" out | grep -vE -e "$2" -e '\[missing' >others
	is others ""
	sed -i '/\.\.\.$/d' out
	split_shows 101
}
