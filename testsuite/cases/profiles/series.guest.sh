#: module calls --profile-every=1 --folded=f -c $SAMPLES/profiled -e 'global calls; probe process.function("leaf").call { calls[ubacktrace()] <<< 1 } probe end { foreach (s in calls) n++; printf("%d left\n", n) }'
#: module once --folded=f -e 'global n; probe timer.profile { n[backtrace()]++ }'
# With --profile-every, each event is in exactly one profile, and only the newest files stay.
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

cat >job <<END
until [ "\$(ls calls.*.folded 2>/dev/null | wc -l)" -ge 3 ]; do
	$SAMPLES/profiled 100
	echo >>rounds
done
END
run 0 staprun calls.ko --profile-every=1 --folded=calls.folded --save-profile=calls -c 'sh job'
lacks err 'the profile'
cat calls.????????T??????Z.folded >all
lacks all truncated
awk '/;main;.*;leaf / { sum += $NF } END { print sum }' all >sum
is sum $((100 * $(wc -l <rounds)))
files=(calls.*Z)
((${#files[@]} >= 4)) || fail "too few profiles: ${files[*]}"
has "${files[0]}" '^run	sh job	'

# The first profile has the stacks, and is removed. The array is empty by the end.
cat >job <<END
$SAMPLES/profiled
until grep -qs leaf idle.*.folded; do sleep 0.1; done
while grep -qs leaf idle.*.folded; do sleep 0.1; done
END
run 0 staprun calls.ko --profile-every=1,2 --folded=idle.folded -c 'sh job'
is out '0 left'
lacks err 'the profile'
files=(idle.*)
((${#files[@]} == 2)) || fail "not the last two: ${files[*]}"

mkdir gone
# A profile may be written while rm empties the folder.
run 1 staprun calls.ko --profile-every=1 --folded=gone/a -c "sh -c 'until rm -rf gone; do :; done; exec sleep 100'"
has err "cannot write the profile to 'gone/a\.[0-9]{8}T"
run 1 staprun calls.ko --profile-every=1 --folded=-
has err "cannot write to '-'"
run 1 staprun once.ko --profile-every=1 --folded=f
has err 'was not built to give a profile while it runs'
