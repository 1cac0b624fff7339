# SPDX-License-Identifier: GPL-2.0-or-later
# A program on an overlay that only its own mount namespace sees, where we have another of its name.
#: module hits $CASE_DIR/scripts/hits.stp $SAMPLES/probed
. "$TESTLIB"

base=$(mktemp -d -p /run)
mkdir "$base"/{lower,upper,work,bin,links}
cp "$SAMPLES/probed" "$base/lower"
cp "$SAMPLES/values" "$base/bin/probed"
objcopy --strip-all "$SAMPLES/libprobed.so" "$base/lower/libprobed.so"
id=$(readelf -n "$SAMPLES/libprobed.so" | sed -n 's/.*Build ID: //p')
install -D "$SAMPLES/libprobed.so" "$base/lower/debug/.build-id/${id:0:2}/${id:2}.debug"
modprobe overlay
exec 3> >(exec unshare -m sh -ec "
	mount -t overlay overlay -o lowerdir=$base/lower,upperdir=$base/upper,workdir=$base/work $base/bin
	exec $base/bin/probed serve")
inside=$!
await grep -qx probed /proc/$inside/comm
path=/proc/$inside/root$base/bin

# With -x, the program, its library and that library's debug file are all found in there.
SYSTEMTAP_DEBUGINFO_PATH=$base/bin/debug run 0 stap -x $inside \
	-l "process(\"$base/bin/probed\").library(\"libprobed\").function(\"library_twice\")"
has out "^process\(\"$path/probed\"\).library\(\"$path/libprobed.so\"\).*@.*libprobed.c"

# Compiling in the guest is slow, so a link leads from the path in the module to the one in /proc.
ln -s "$path/probed" "$base/links"
unshare -m sh -ec "mount --bind $base/links '$SAMPLES'; exec staprun hits.ko" >seen 3>&- &
await grep -q ready seen
printf abc >&3
exec 3>&-
wait $! || fail "the script failed"
is seen $'ready\n3 99'
