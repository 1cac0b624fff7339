# SPDX-License-Identifier: GPL-2.0-or-later
# What spile@.service runs, stopped as systemd stops it.
#: module watch -e 'global word = "unset"; probe begin { log(word) } probe end { log("end") }'
. "$TESTLIB"

sed "s|@bindir@|$BUILD|; s|@sysconfdir@|$PWD|; s|@\(stap[a-z]*\)@|\1|g" "$TOP/packaging/spile-service.in" >service
run 6 sh service watch
has err "^ERROR: there is neither .*/work/spile/.*/watch.ko, nor"

mkdir -p "spile/$RELEASE"
mv watch.ko "spile/$RELEASE"
sh service watch -o log word=set &
await test -s log
kill $!
wait $! || fail "status $? after SIGTERM"
is log $'set\nend'

echo 'probe oneshot { nonsense() }' >spile/other.stp
run 1 sh service other
has err 'spile/other\.stp:1:'
