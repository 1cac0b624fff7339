# SPDX-License-Identifier: GPL-2.0-or-later
# A program that is replaced on disk is probed in the version that -x runs, or else is warned about.
#: module announce $CASE_DIR/scripts/announce.stp $(cp $SAMPLES/probed-no-id server && echo ./server)
. "$TESTLIB"

upgrade() {
	cp "$SAMPLES/probed-no-id" next
	mv next server
}

exec 3> >(exec ./server serve)
server=$!
await test "/proc/$server/exe" -ef server
upgrade

staprun announce.ko -x $server >seen &
await grep -q ready seen
printf a >&3
await grep -q a$ seen
kill $!
wait $! || fail "the script failed"

run 0 staprun announce.ko -T 1
has err "server has been replaced, and process $server still runs the earlier file"
exec 3>&-

run 0 staprun announce.ko -c "cp server next && mv next server && printf b | ./server serve"
is out ready
has err 'server changed during the run'

# Renamed, and so not found by its name.
exec 3> >(exec ./server serve)
server=$!
await test "/proc/$server/exe" -ef server
mv server server.old
cp server.old server
run 0 stap -p2 -x $server -e 'probe process("./server").function("main") { exit() }'
has err "process $server runs .*/server.old and not .*/server, "
exec 3>&-
