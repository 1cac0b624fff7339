# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
# `make check-interpreters` sets SPILE_TEST_SCALE, and a variable such as SPILE_TEST_RUBY.
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"
export LC_ALL=C
scale=${SPILE_TEST_SCALE:-1}

# run_points COMMAND [TRUNCATED]: runs it under frames.ko, which writes ./out. The command writes
# ./expected. So many native stacks may be truncated, as those of fibers are.
run_points() {
	rm -f expected
	run 0 staprun frames.ko -s 32 -c "$1 $scale"
	[[ -z ${2:-} ]] || sed -i "/^WARNING: $2 backtraces were truncated/,+1d" err
	is err ""
}

# same_points MINIMUM [PART]...: ./out has the lines of ./expected, and each part is in one of them.
same_points() {
	local part points
	sort -n out >found
	sort -n expected | diff -a - found >differences ||
		fail "$(grep -ac '^>' differences) points differ: $(head -c 4000 differences)"
	points=$(wc -l <found)
	((points >= $1)) || fail "there were only $points points"
	for part in "${@:2}"; do
		grep -qaF -- "$part" found || fail "no point was in $part"
	done
	echo "$points points"
}

# count REGEX [FILE]: the samples that match, by default in ./out.
count() {
	wanted=$1 awk '$0 ~ ENVIRON["wanted"] { sum += $1 } END { print sum + 0 }' "${2:-out}"
}

# split_shows MINIMUM: so many samples in ./out are under sixty, thirty and ten, and those have their
# shares within five standard deviations.
split_shows() {
	local total part share
	total=$(count '[;:.](sixty|thirty|ten);')
	((total >= $1)) || fail "only $total samples are in the split: $(cat err)"
	echo -n "The split is"
	for share in sixty:60 thirty:30 ten:10; do
		part=$(count "[;:.]${share%:*};") share=${share#*:}
		echo -n " $part"
		(((part * 100 - share * total) ** 2 <= 25 * total * share * (100 - share))) ||
			fail "$part of $total is not $share%"
	done
	echo
}

# nearly_all_have_frames POSSIBLE: 99% of the samples in ./out do, and those match POSSIBLE, or are in
# the seek that starts the sampling.
nearly_all_have_frames() {
	local all lacking
	grep -vE -e "^[0-9]+ $1\$" -e '^[0-9]+ [^;]*;[a-z]*seek;$' out >others
	! grep -v -e '\[missing: ' -e ' $' others || fail "those stacks cannot occur"
	all=$(count .) lacking=$(count . others)
	echo "$lacking of $all samples lack frames"
	((lacking * 100 <= all)) || fail "too few have frames: $(cat others err)"
}

# run_samples COMMAND POSSIBLE
run_samples() {
	run 0 staprun frames.ko -c "$1" samples=$((500 * scale))
	nearly_all_have_frames "$2"
	split_shows 400
}
