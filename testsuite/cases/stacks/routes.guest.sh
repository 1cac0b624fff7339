# SPDX-License-Identifier: GPL-2.0-or-later
# Every kind of frame gives a whole stack with no flags, whether or not the probe may sleep.
#: module sleeping $CASE_DIR/lib/at_leaf.stp
#: module atomic $CASE_DIR/lib/stored.stp
# shellcheck source=testsuite/cases/stacks/lib/fold.sh
. "$CASE_DIR/lib/fold.sh"

# The perf map goes into a /tmp of this case's own, which may hide the samples.
mkdir samples
cp "$SAMPLES"/{frames,libplugin*.so,libtemplates.so} samples
SAMPLES=./samples
mount -t tmpfs tmp /tmp
trap 'umount /tmp' EXIT
routes="chain deep=30 wide=30 deep=400 signalled threaded forked plugin=$SAMPLES/libplugin.so"
routes+=" plugin=$SAMPLES/libplugin-second.so plugin=$SAMPLES/libplugin-based.so"
routes+=" plugin=$SAMPLES/libtemplates.so generated last_call"

for module in sleeping atomic; do
	run 0 staprun "$module.ko" -c "$SAMPLES/frames $routes"
	stacks_are "libc leaf c b a chain main libc _start
libc leaf recurse*30 deep main libc _start
libc leaf recurse*30 wide main libc _start
libc leaf recurse*400 deep main libc _start
libc leaf on_signal libc signalled main libc _start
libc leaf in_thread libc
libc leaf forked main libc _start
libc leaf first_step plugin_run plugin main libc _start
libc leaf second_step plugin_run plugin main libc _start
libc leaf first_step plugin_run plugin main libc _start
libc leaf garden::water(void (*)(), int) garden::Bed<long>::tend(void (*)()) plugin_run plugin main libc _start
libc leaf made at run time generated (inexact) main libc _start
libc leaf give_up last_call main libc _start"
	is err ""
done
