#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
# Which processes and which file a probe applies to: -x, no target, overlayfs, and a changed file.
#: module marked $CASE_DIR/scripts/announce.stp $SAMPLES/probed
#: module unmarked $CASE_DIR/scripts/announce.stp $SAMPLES/probed-no-id
. "$TESTLIB"

# watch FLAGS...: two running programs and a new one each announce a letter.
watch() {
	: >seen
	staprun marked.ko "$@" >seen &
	await grep -q ready seen
	printf a >&3
	[[ $# != 0 ]] || await grep -qx a seen
	printf b >&4
	await grep -q b seen
	printf c | "$SAMPLES/probed" serve
	kill $!
	wait $! || fail "the script failed"
}

exec 3> >(exec "$SAMPLES/probed" serve)
exec 4> >(exec "$SAMPLES/probed" serve)
second=$!
await test "/proc/$second/exe" -ef "$SAMPLES/probed"
watch
is seen $'ready\na\nb\nc'
watch -x $second
is seen $'ready\nb'
exec 3>&- 4>&-

layers=$(mktemp -d -p /run)
mkdir "$layers"/{upper,work}
cat >overlaid <<END
mount -t overlay overlay -o "lowerdir=\$SAMPLES,upperdir=$layers/upper,workdir=$layers/work" "\$SAMPLES"
exec "\$@"
END
modprobe overlay
run 0 unshare -m sh -e overlaid staprun marked.ko -c "printf o | $SAMPLES/probed serve"
is out $'ready\no'

cp "$SAMPLES/probed-O0" "$layers/upper/probed"
run 1 unshare -m sh -e overlaid staprun marked.ko -c true
has err "probed has changed since the script was built"
cp "$SAMPLES/probed-O0" "$layers/upper/probed-no-id"
run 1 unshare -m sh -e overlaid staprun unmarked.ko -c true
has err "probed-no-id has changed since the script was built"
run 1 unshare -m sh -c "mount -t tmpfs none '$SAMPLES' && staprun marked.ko -c true"
has err "cannot open .*probed"
