# SPDX-License-Identifier: GPL-2.0-or-later
# Frames are named from the file that was mapped, whatever its path names by the time they print.
#: module stored $CASE_DIR/lib/stored.stp
#: module embedded -d $SAMPLES/frames -d $SAMPLES/libplugin.so -d $SAMPLES/libplugin-no-id.so --ldd $CASE_DIR/lib/stored.stp
# shellcheck source=testsuite/cases/stacks/lib/fold.sh
. "$CASE_DIR/lib/fold.sh"

place=$(mktemp -d)
mount -t tmpfs tmp "$place"
mkdir "$place"/{lower,upper,work,merged}
cp "$SAMPLES/libplugin.so" "$place/merged/plugin.so"
cp "$SAMPLES/libplugin-second.so" "$place/lower/plugin.so"
modprobe overlay || skip "the kernel has no overlayfs"
objcopy --only-keep-debug "$SAMPLES/libplugin.so" "$place/plugin.debug"
objcopy -S --add-gnu-debuglink="$place/plugin.debug" "$SAMPLES/libplugin.so" "$place/stripped.so"
cat >job <<END
cd $place
# Overwritten in place, and then deleted.
cp $SAMPLES/libplugin.so rebuilt.so; $SAMPLES/frames plugin=./rebuilt.so
cp $SAMPLES/libplugin-second.so rebuilt.so; $SAMPLES/frames plugin=./rebuilt.so
cp $SAMPLES/frames frames-deleted; ./frames-deleted removed=frames-deleted chain
# On an overlay that only one mount namespace sees, where the host has another file.
unshare -m sh -c 'mount -t overlay -o lowerdir=lower,upperdir=upper,workdir=work,xino=off none merged &&
	$SAMPLES/frames plugin=merged/plugin.so'
# With a perf map in a /tmp and a PID namespace of its own. staprun must see the process alive to
# find that, so it ends with the exec of a new file, which stalls it until staprun has caught up.
for i in 1 2 3; do cp /bin/true new\$i; done
cp $SAMPLES/frames . # that /tmp may hide the samples
unshare -mpf sh -c 'mount -t tmpfs none /tmp && exec ./frames generated replaced=new1'
rm rebuilt.so
# Stripped, with a debug file that only its mount namespace has.
unshare -m sh -c 'mount -t tmpfs none upper && cp stripped.so plugin.debug upper &&
	$SAMPLES/frames plugin=upper/stripped.so'
# A large program that is overwritten once it has run.
cp $SAMPLES/frames-static frames-large; ./frames-large chain; cp /bin/true frames-large
# Code that is generated in a file, and in a device.
echo blank >code; unshare -m sh -c 'mount -t tmpfs none /tmp &&
	./frames generated=code replaced=new2 &&
	./frames generated=/dev/zero replaced=new3'
END
run 0 staprun stored.ko -c "sh job"
sed -i '/ : __libc_start_call_main+/d' out
stacks_are "libc leaf first_step plugin_run plugin main libc _start
libc leaf second_step plugin_run plugin main libc _start
libc leaf c b a chain main libc _start
libc leaf second_step plugin_run plugin main libc _start
libc leaf made at run time generated (inexact) main libc _start
libc leaf first_step plugin_run plugin main libc _start
getppid leaf c b a chain main __libc_start_main _start
libc leaf made at run time generated (inexact) main libc _start
libc leaf made at run time generated (inexact) main libc _start"
has out "second_step\+.* \[$place/merged/plugin\.so\]"
has out "main\+.* \[$place/frames-deleted\]"

# Embedded tables serve a moved copy, and never another file.
cp "$SAMPLES/libplugin.so" "$place/moved.so"
cp "$SAMPLES/libplugin-no-id.so" "$place/moved-no-id.so"
run 0 staprun embedded.ko --no-on-demand -c "$SAMPLES/frames plugin=$place/moved.so \
	plugin=$place/moved-no-id.so plugin=$SAMPLES/libplugin-second.so \
	plugin=$SAMPLES/libplugin-second-no-id.so"
sed -i '/ : __libc_start_call_main+/d' out
stacks_are "libc leaf first_step plugin_run plugin main libc _start
libc leaf first_step plugin_run plugin main libc _start
libc leaf second_step [truncated: tables-not-embedded]
libc leaf second_step [truncated: tables-not-embedded]"
umount "$place"
rmdir "$place"
