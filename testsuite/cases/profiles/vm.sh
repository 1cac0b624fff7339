#: needs go
# One command gives a flame graph and a pprof profile, also from a guest, and saved profiles add up.
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

run 0 stap --vm -r "$RELEASE" --flamegraph='my cpu.svg' --save-profile=saved --pprof=cpu.pb.gz \
	"$TOP/examples/cpu-profile.stp" 199 -c "$SAMPLES/workloads compute"
lacks err 'tables-not-loaded|the profile'
has 'my cpu.svg' '^<g class="user".*<title>hot \('
has 'my cpu.svg' '>a guest on .* UTC · [0-9.]+ s at 199 Hz · .*/workloads compute<'

# spin() is inlined in hot().
run 0 go tool pprof -raw cpu.pb.gz
has out "/workloads $(readelf -n "$SAMPLES/workloads" | sed -n 's/.*Build ID: //p') \[FN\]\[FL\]\[LN\]\[IN\]"
has out '^ +[0-9]+: 0x[0-9a-f]{10} M=1 spin .*workloads.c:[1-9]'
has out '^ +hot .*workloads.c:[1-9]'
has out '^Period: 5025125$'
read -r address line < <(sed -nE 's/^ +[0-9]+: (0x\w+) M=1 compute .*workloads.c:([0-9]+).*/\1 \2/p' out)
run 0 addr2line -e "$SAMPLES/workloads" "$(printf %x $((address - (1 << 36))))"
has out "workloads.c:$line\b"
run 0 go tool pprof -list '^compute$' cpu.pb.gz
has out '^ +\. +[1-9][0-9]* +[0-9]+:	hot\(\);$'

run 0 stap --merge-profiles --flamegraph=again.svg --folded=once saved
cmp 'my cpu.svg' again.svg || fail 'a saved profile gives another graph'
run 0 stap --merge-profiles --folded=- saved saved
is out "$(awk '{ $NF *= 2; print }' once)"

run 1 stap --merge-profiles --folded=once saved again.svg
has err "'again.svg' is not a saved profile"
has once ';hot '
run 1 stap --merge-profiles saved
has err 'needs saved profiles and a format'
