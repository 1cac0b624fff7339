# The ways to give a script and its arguments, and what the passes leave behind.
. "$TESTLIB"

export SYSTEMTAP_RELEASE=$RELEASE TMPDIR=$PWD/tmp
mkdir tmp

run 0 stap -p1 - -E 'probe end { second }' -- -5 <<<"probe begin { first = \$1 }"
has out 'first = -5;'
has out 'second;'

printf '#!%s -g -p1 -E "probe end { extra }"\r\nprobe begin { %%{ 1 %%} + @1 }\r\n' "$STAP" >tool
chmod +x tool
run 0 ./tool 'a b'
has out '%\{ 1 %\} \+ "a b";'
has out 'extra;'

version='probe begin { %( systemtap_v >= "5.0" %? new %: private %) }'
run 0 stap -p1 -e "$version"
has out 'new;'
run 0 stap -p1 --compatible=2.9 -P --color=never --runtime=kernel -e "$version"
has out 'private;'

mkdir settings
echo 'function helper() { return 1 }' >settings/helper.stp
printf '# -e none\r\n-g -I settings/helper.stp\r\n' >settings/rc
SYSTEMTAP_DIR=settings run 0 stap -p2 -e 'probe begin { println(helper() + %{ 1 %}) }'
echo --dyninst >>settings/rc
SYSTEMTAP_DIR=settings run 1 stap -p1 -e 'probe begin {}'
has err 'remove it in settings/rc'

hello='probe begin { println("hello") }'
run 0 stap -p3 --vp 01 -e "$hello"
has err '^Pass 2: analyzed script: .* in [0-9]+usr/[0-9]+sys/[0-9]+real ms\.$'
lacks err '^Pass [13]'

run 0 stap -p4 -m named.ko -e "$hello"
is out named.ko
[[ -s named.ko ]] || fail "named.ko was not kept"
run 0 stap -p4 -e "$hello"
[[ $(<out) == *.ko && -s $(<out) ]] || fail "'$(<out)' did not last"
[[ -z $(ls tmp) ]] || fail "work folders were left: $(ls tmp)"
run 0 stap -p4 -k -m kept -e "$hello"
has err "^Keeping temporary directory \"$TMPDIR/stap"
[[ -n $(ls tmp) ]] || fail "-k kept nothing"
