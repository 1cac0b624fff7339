# SPDX-License-Identifier: GPL-2.0-or-later
# At least 99% of samples have their frames, none has wrong ones, and a known split shows.
#: needs /usr/bin/python3
#: timeout 300
#: module samples -d ${SPILE_TEST_PYTHON:-/usr/bin/python3} -DSTP_NO_OVERLOAD $CASE_DIR/python/samples.stp
# shellcheck source=testsuite/cases/interpreters/python/common.sh
. "$CASE_DIR/python/common.sh"

run 0 staprun samples.ko -c "$python $programs/split.py" left=$((600 * scale))
grep -vE '^[0-9]+ <module>;((sixty|thirty|ten);(work;((work\.<locals>\.)?<lambda>;|numbers;)?)?)?$' out >others
! grep -v -e '\[missing: ' -e ' $' others || fail "those stacks cannot occur"
count() { awk -v wanted="$2" '$0 ~ wanted { sum += $1 } END { print sum + 0 }' "$1"; }
all=$(count out .) lacking=$(count others .)
sixty=$(count out ';sixty;') thirty=$(count out ';thirty;') ten=$(count out ';ten;')
echo "$lacking of $all samples lack frames; the split is $sixty, $thirty, $ten"
((all >= 600 && lacking * 100 <= all)) || fail "too few have frames: $(cat others err)"

# Within five standard deviations.
share_is() {
	local total=$((sixty + thirty + ten))
	((($1 * 100 - $2 * total) ** 2 <= 25 * total * $2 * (100 - $2))) || fail "$1 of $total is not $2%"
}
share_is "$sixty" 60
share_is "$thirty" 30
share_is "$ten" 10
