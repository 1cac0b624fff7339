# Several hundred odd scripts are accepted or refused as by SystemTap, and what is accepted prints
# as a script that prints the same.
. "$TESTLIB"

parse() {
	stap -w -r "$RELEASE" -p1 -e "$1" >out 2>err
}

count=0
while IFS=$'\t' read -r verdict script; do
	[[ $verdict == '#'* ]] && continue
	count=$((count + 1))
	if [[ $verdict == ok ]]; then
		parse "$script" || fail "refused: $script: $(<err)"
		printed=$(<out)
		{ parse "$printed" && [[ $(<out) == "$printed" ]]; } || fail "prints differently: $script"
	else
		parse "$script" && fail "accepted: $script"
		read -r first <err
		[[ $first == "parse error: "*" [$verdict]" ]] || fail "not $verdict: $script: $first"
	fi
done <"$CASE_DIR/data/verdicts.txt"
((count > 500)) || fail "only $count scripts were read"
