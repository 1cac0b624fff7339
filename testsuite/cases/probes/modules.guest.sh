#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
# Probes in a module work whether it was loaded before or during the run, and again after a reload.
# Modules have BTF since 5.11.
#: kernel 5.11+
#: module watcher $CASE_DIR/scripts/module.stp
. "$TESTLIB"

round() {
	modprobe dummy numdummies=1 || fail "cannot load dummy"
	modprobe vsock_loopback || fail "cannot load vsock_loopback"
	"$SAMPLES/system_calls" vsock || fail "cannot send"
}

unload() {
	await rmmod vsock_loopback
	await rmmod vmw_vsock_virtio_transport_common
	rmmod dummy || fail "cannot unload dummy"
}

modprobe vsock_loopback
staprun watcher.ko >seen &
await grep -q ready seen
round
unload
round
kill $!
wait $! || fail "the script failed"
unload
is seen "ready
dummy_setup 1
init 0
vsock 5
dummy_setup 1
init 0
vsock 5"
