# One command gives a flame graph, also from a guest, and saved profiles add up.
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

run 0 stap --vm -r "$RELEASE" --flamegraph='my cpu.svg' --save-profile=saved \
	"$TOP/examples/cpu-profile.stp" -c "$SAMPLES/workloads compute"
lacks err 'tables-not-loaded|the profile'
has 'my cpu.svg' '^<g class="user".*<title>hot \('

run 0 stap --merge-profiles --flamegraph=again.svg --folded=once saved
cmp 'my cpu.svg' again.svg || fail 'a saved profile gives another graph'
run 0 stap --merge-profiles --folded=- saved saved
is out "$(awk '{ $NF *= 2; print }' once)"

run 1 stap --merge-profiles --folded=once saved again.svg
has err "'again.svg' is not a saved profile"
has once ';hot '
run 1 stap --merge-profiles saved
has err 'needs saved profiles and a format'
