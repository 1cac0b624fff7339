#: module tidy --folded=- $CASE_DIR/scripts/tidy.stp -c $SAMPLES/profiled
#: module flat --folded=- --no-global-var-display -e 'global n; probe begin { n["a", 1] = 2; n["b", 1] = -1; println("started") }'
# However a run ends the profile is written, and only then is an older one replaced.
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

run 0 staprun tidy.ko --folded=- -c "$SAMPLES/profiled"
has out ';main;often;leaf 6$'
lacks out hit
has err '^hit$'

mkdir 'my profiles'
echo older >'my profiles/a b'
rm out
set -m
staprun flat.ko --folded 'my profiles/a b' --save-profile=saved >out 2>err &
set +m
await grep -q started out
is 'my profiles/a b' older
kill -INT -- "-$!"
wait $! || fail "status $? after Ctrl-C: $(cat err)"
is 'my profiles/a b' 'a;1 2'
has err "no key of 'n' is a backtrace"
has err "leaves out 1 entries of 'n' with negative values"
has saved '^spile-profile	2$'

run 1 staprun flat.ko --folded=/dev/full --pprof=rescued -T 0
has err "cannot write the profile to '/dev/full': No space"
gzip -t rescued

run 1 staprun flat.ko --folded=same --pprof=./same
has err "--folded and --pprof both name"
lacks out started

run 1 staprun flat.ko --flamegraph='my profiles'
has err 'Is a directory'
lacks out started
