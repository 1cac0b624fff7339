# SPDX-License-Identifier: GPL-2.0-or-later
# Calls and returns in AArch64 programs equal their own counts, with signed return addresses too.
#: kernel 6.1
#: timeout 900
# shellcheck source=testsuite/cases/arm64/lib/arm.sh
. "$CASE_DIR/lib/arm.sh"

build "$GCC64" each each.c -static
build "$GCC64" returns-plain ../../../samples/returns.c -g -static
build "$GCC64" returns-signed ../../../samples/returns.c -static -mbranch-protection=standard

run 0 stap --vm -a arm64 -r "$ARM_RELEASE" -o traced "$TOP/testsuite/cases/probes/scripts/returns.stp" \
	'./returns-*' -c './each ./returns-plain ./returns-signed'
has out '^by_fork 10 20$'
awk '/^by_/ { calls[$1] += $2; returns[$1] += $3 }
     END { for (name in calls) print name, calls[name], returns[name] }' out | sort >expected
diff expected <(sort traced) || fail "the counts differ"
