#: module weights --folded=- $CASE_DIR/scripts/weights.stp -c $SAMPLES/profiled
#: module calls --profile-array=calls $CASE_DIR/scripts/weights.stp -c $SAMPLES/profiled
#: module both_sides --folded=- $CASE_DIR/scripts/both_sides.stp
#: module plain -e 'probe begin { exit() }'
# Stacks merge by name, other keys become roots, and a cut stack is marked.
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

echo 'a longer, older profile' | tee out.svg >out.folded
run 0 staprun weights.ko --folded=out.folded --flamegraph=out.svg --pprof=out.pb.gz -c "$SAMPLES/profiled"
has err "shows 'weights', although 'calls'"
sed -i 's/_start;.*main;/main;/; s/truncated: [^]]*/truncated/' out.folded
is out.folded "\
profiled;7;[truncated];with_nothing;often;leaf 30
profiled;7;main;a<b>&c:'d]]>;leaf 5
profiled;7;main;often;leaf 90"
has out.svg '<title>a&#60;b&#62;&#38;c;&#39;d]]&#62; \(5, 4.00%\)'
has out.svg 'Truncated stacks hold 24.00%'
gzip -t out.pb.gz

run 0 staprun calls.ko --folded=- -c "$SAMPLES/profiled 3000"
grep -c ';leaf 1$' out >count
is count 3000

run 1 staprun both_sides.ko --folded=- -c "$SAMPLES/profiled"
has out '^_start;.*;main;often;getppid;entry_SYSCALL_64.*;do_syscall_64.* 3$'

run 0 staprun calls.ko --flamegraph=empty.svg -c true
has err 'no stacks were recorded'
has empty.svg 'No stacks were recorded'

run 1 staprun calls.ko --folded=fine --pprof=missing/folder -c 'touch ran'
has err "cannot write the profile to 'missing/folder'"
[[ ! -e ran && ! -e fine ]] || fail 'a bad path must stop the run and leave nothing behind'

run 1 staprun plain.ko --folded=-
has err 'was not built to give a profile'
