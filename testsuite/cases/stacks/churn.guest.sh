# SPDX-License-Identifier: GPL-2.0-or-later
# Objects that nothing refers to are given back, in the module and in staprun. Those of stored
# backtraces stay, and no frame takes the name of an earlier object with the same number.
#: module churn $CASE_DIR/lib/churn.stp
#: timeout 400
# shellcheck source=testsuite/cases/stacks/lib/fold.sh
. "$CASE_DIR/lib/fold.sh"

holds_fewer_than() {
	local open=(/proc/"$1"/fd/*) generated=(/proc/spile.churn*/*)
	((${#open[@]} < $2 && ${#generated[@]} < 10))
}

cat >job <<END
mount -t tmpfs tmp /mnt && cd /mnt && cp $SAMPLES/frames $SAMPLES/libplugin*.so .
mount -t tmpfs tmp /tmp
cp libplugin.so plugin.so; ./frames generators=12 copies=130
cp libplugin-second.so plugin.so; ./frames copies=150
END
staprun churn.ko -c "sh -c 'unshare -m sh job; touch finished; exec sleep 1000'" >out 2>err &
service=$!
await test -e finished
await holds_fewer_than "$service" 240
kill -INT "$service"
wait "$service" || fail "status $?: $(cat err)"
stacks_are "libc leaf made at run time generated (inexact) generators main libc _start
libc leaf first_step plugin_run plugin copies main libc _start
libc leaf second_step plugin_run plugin copies main libc _start"
has out '^made at run time 12, first_step 130, second_step 150$'
is err ""
