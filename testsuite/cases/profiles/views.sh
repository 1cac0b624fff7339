# Saved profiles get a title, are inverted, and are compared.
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

# save FILE VERSION OLD NEW SAME [LINE]: the values of main;old, main;new and main;same;old.
save() {
	printf '%s\n' "spile-profile|$2" 'array|samples' "${@:6}" \
		'frame|user|'{main,old,new,same}'|/bin/app' \
		'node|0|0|0|0' "node|1|1|$3|0" "node|1|2|$4|0" 'node|1|3|0|0' "node|4|1|$5|0" end |
		tr '|' '\t' >"$1"
}

save before 1 30 0 20
save after 2 0 80 20 'run|./app <in|east|86400000000000|2500000000|10101010'

run 0 stap --merge-profiles --flamegraph=- --title='A & <B>' after
has out 'id="heading".*>A &#38; &#60;B&#62;<'
has out '>east · 1970-01-02 00:00:00 UTC · 2.5 s at 99 Hz · ./app &#60;in<'
run 0 stap --merge-profiles --flamegraph=- after after
has out ' · 5.0 s in 2 runs at 99 Hz · '

run 0 stap --merge-profiles --flamegraph=- --inverted before
has out 'data-depth="1" .*<title>old \(50, 100.00%\)'
has out 'data-depth="2" .*<title>main \(30, '
has out 'data-depth="3" .*<title>main \(20, '

run 0 stap --diff-profiles --folded=- --flamegraph=change.svg before after
is out 'main;new 0 80
main;old 30 0
main;same;old 20 20'
tr -d '\n' <change.svg | sed 's/<g /\n/g' >frames
has frames '<title>new \(0 → 80, new\).*fill="#f05046"'
has frames '<title>old \(30 → 0, -100.00%\).*fill="#508cf0"'
has frames '<title>same \(20 → 20, \+0.00%\).*fill="#e4e4e4"'
has frames '>Total 50 → 100, \+100.00%'
run 0 stap --diff-profiles --normalize --folded=- before after
has out '^main;same;old 40 20$'

run 1 stap --diff-profiles --folded=- before
has err 'needs two saved profiles'
run 1 stap --diff-profiles --pprof=out.pb.gz before after
has err 'writes only --flamegraph and --folded'
run 1 stap --merge-profiles --inverted --folded=- before
has err '--inverted is for a flame graph'

for value in 0 1.5 5,0 '5,' x; do
	run 1 stap --profile-every="$value" --folded=out -e 'probe begin {}'
	has err "'$value' is not valid for --profile-every"
done
run 1 stap --profile-every=1 -e 'probe begin {}'
has err '--profile-every is for a profile'
run 1 stap -r "$RELEASE" -p2 --profile-every=1 --folded=f -e 'global a, b
	probe timer.profile { a[backtrace()]++; b[execname()]++ }'
has err "empties an array, which may be 'a' or 'b'"
run 1 stap -r "$RELEASE" -p2 --profile-every=1 --folded=f -e 'global a probe end { a[backtrace()]++ }'
has err "nothing adds to 'a' between"
