# SPDX-License-Identifier: GPL-2.0-or-later
# Modules and profiles that the first release made work with today's programs.
#: kernel 6.1
#: timeout 1200
. "$TESTLIB"

commit=7c369b8
old=$BUILD/testsuite/release-$commit
git -C "$TOP" cat-file -e $commit 2>/dev/null || skip "this checkout lacks the release's commit"
if [[ ! -x $old/staprun ]]; then
	mkdir -p "$old"
	git -C "$TOP" archive $commit | tar -x -C "$old"
	(cd "$old" && autoreconf -i && ./configure CFLAGS=-O0 && make -j"$(nproc)") &>build.log ||
		fail "the release does not build: $(tail build.log)"
fi

run 0 "$old/stap" -r "$RELEASE" -p4 -m stored --save-profile=unused -e "global stacks, number = 1
	probe process(\"$SAMPLES/app\").function(\"leaf\").call { stacks[ubacktrace()] <<< 1 }
	probe end { foreach (stack in stacks) { print_ustack(stack) println(number) } }"
run 0 "$BUILD/spile-guest" "$RELEASE" "
	'$old/staprun' stored.ko --save-profile=old.profile --folded=old.folded -c '$SAMPLES/app' >/dev/null &&
	staprun stored.ko --folded=new.folded -c '$SAMPLES/app' number=7"
has out ' : leaf\+0x0/'
has out ' : _start\+'
has out '^7$'
has new.folded '_start;.*;main;.*;leaf 1$'

run 0 stap --merge-profiles old.profile --folded=merged.folded
cmp old.folded merged.folded || fail "the saved profile reads differently"
