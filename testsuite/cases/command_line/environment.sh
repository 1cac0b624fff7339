# SPDX-License-Identifier: GPL-2.0-or-later
# stap as wrappers run it: with closed files, limits, signals and SystemTap's folders.
. "$TESTLIB"

hello=(-r "$RELEASE" -e 'probe begin { println("hello") }')

closed() {
	"$@" >&-
}

run 1 closed stap -p1 "${hello[@]}"
has err 'cannot write the output'
run 1 closed stap -r "$RELEASE" -l begin
has err 'cannot write the output'
run 1 closed staprun -V
has err 'cannot write the output'

run 1 stap --merge-profiles --folded=- /dev/zero
has err "'/dev/zero' is not a saved profile"
run 1 staprun /dev/zero
has err "'/dev/zero' is not a .*module"

run 0 stap -p4 --rlimit-as=4000000000 --rlimit-cpu=600 --rlimit-stack=8000000 "${hello[@]}"
run 1 sh -c 'trap "" XFSZ; exec "$@"' - stap -p4 -m limited --rlimit-fsize=2000 "${hello[@]}"
has err 'File too large|File size limit'

unique="probe begin { println(\"$EPOCHREALTIME\") }"
figures='using [0-9]+virt/[0-9]+res/[0-9]+shr/[0-9]+data kb, in [0-9]+usr/[0-9]+sys/[0-9]+real ms\.$'
for third in 'translated to C' 'using cached translation'; do
	run 0 stap -v -p4 -r "$RELEASE" -e "$unique"
	has err "^Pass 1: parsed user script and [0-9]+ library scripts $figures"
	has err "^Pass 2: analyzed script: 1 probe, .* $figures"
	has err "^Pass 3: $third"
done

# The compiler proper, a grandchild of stap, waits for a writer to this header.
mkfifo header.h
is_compiling() {
	compiler=$(pgrep -f "cc1 .*$PWD/tmp/")
}
has_ended() {
	[[ $(ps -o state= -p "$compiler") != [RSD] ]]
}
mkdir tmp
for signal in TERM KILL; do
	TMPDIR=$PWD/tmp stap -g -p4 "${hello[@]}" -E "%{
#include \"$PWD/header.h\"
%}" &
	await is_compiling
	{ kill -"$signal" $! && wait $!; } 2>/dev/null && fail "stap survived SIG$signal"
	await has_ended
done

# Only a package's file is taken from SystemTap's tapset.
mkdir -p tapset/linux tapset/dyninst
echo '@define choose_defined(a, b) %( 0 %)' >tapset/choose_defined.stpm
echo 'function pid:long () %{ systemtap_only(); %}' | tee tapset/context.stp >tapset/linux/context.stp
echo "probe package.leaf = process(\"$SAMPLES/app\").function(\"leaf\") { }" >tapset/package.stp
run 0 stap -r "$RELEASE" -p3 -I tapset -e 'probe package.leaf { println(pid()) }'
lacks out systemtap_only
