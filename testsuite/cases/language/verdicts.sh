# SPDX-License-Identifier: GPL-2.0-or-later
# Each line of tables/*.txt is "VERDICT [FLAG] | SCRIPT". The verdict is "ok", for a translation
# without a word, "warning:TAG", or the tag of the error that must refuse the script.
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

count=0 failures=0
while IFS= read -r line; do
	[[ $line == [a-z]* ]] || continue
	read -r verdict flags <<<"${line%% | *}"
	status=0
	# shellcheck disable=SC2086
	stap -r "$RELEASE" -p3 -I "$CASE_DIR/library" $flags -e "${line#* | }" >out 2>err || status=$?
	case $verdict in
	ok) [[ $status == 0 && ! -s err ]] ;;
	warning:*) [[ $status == 0 ]] && grep -q "^WARNING: .* \[${verdict#*:}\]$" err ;;
	*) [[ $status == 1 ]] && grep -m1 '^semantic error: ' err | grep -q " \[$verdict\]$" ;;
	esac || {
		echo "status $status from: $line"
		cat err
		failures=$((failures + 1))
	}
	count=$((count + 1))
done < <(cat "$CASE_DIR"/tables/*.txt)
((count > 100)) || fail "only $count scripts were found"
((failures == 0)) || fail "$failures of $count verdicts are wrong"
