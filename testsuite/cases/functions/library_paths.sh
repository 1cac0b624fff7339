# SPDX-License-Identifier: GPL-2.0-or-later
# The paths by which scripts from Red Hat's systems name a library find Debian's.
. "$TESTLIB"

for path in /lib64/libc.so.6 '/usr/lib*/libc.so*'; do
	run 0 stap -r "$RELEASE" -l "process(\"$path\").function(\"malloc\")"
	has out '^process\("(/usr)?/lib/[a-z0-9_]+-linux-gnu/libc(\.so\.6|-2\.31\.so)"\)'
done
run 1 stap -r "$RELEASE" -p2 -e 'probe process("/lib64/libnone.so").function("f") {}'
has err "no program or library matches '/lib64/libnone.so'"
