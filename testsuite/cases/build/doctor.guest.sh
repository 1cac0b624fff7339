# SPDX-License-Identifier: GPL-2.0-or-later
# No module is made: this only has the host compile the runtime, which the guest would take minutes over.
#: module warm --doctor >/dev/null || true
. "$TESTLIB"

run 0 stap --doctor
for topic in modules privilege lockdown headers compiler BTF runtime; do
	has out "^  ok +$topic "
done
has out '^Scripts can run here'

mkdir empty
run 1 env PATH=/nonexistent SPILE_KERNEL_PATH="$PWD/empty" SPILE_VIRTIOFSD=/nonexistent \
	"$(command -v setpriv)" --bounding-set=-sys_module "$STAP" --doctor
for topic in privilege headers compiler kernel QEMU virtiofsd; do
	grep -A 1 -E "^  FAIL +$topic " out | grep -qE '^ +\$ (sudo|stap) ' || fail "no command for $topic: $(cat out)"
done
grep -qF "\$ sudo apt-get install linux-headers-$RELEASE" out || fail "$(cat out)"
has out '\$ sudo apt-get install gcc make binutils$'
has out '^No script can run yet'
