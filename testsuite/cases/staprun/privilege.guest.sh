# SPDX-License-Identifier: GPL-2.0-or-later
# Only root reaches a running module, and the -c command inherits nothing that leads to it.
#: module guarded -e 'probe begin { log("begin") } probe timer.s(1000) { print_ubacktrace() }'
. "$TESTLIB"

as_nobody=(setpriv --reuid=65534 --regid=65534 --clear-groups)
staprun guarded.ko >seen &
await grep -q begin seen
for path in /proc/spile-guarded /proc/spile.guarded/new; do
	[[ -e $path ]] || fail "$path does not exist"
	run 1 "${as_nobody[@]}" cat "$path"
	has err 'Permission denied'
done
# Root without the right to load modules, as in a container.
run 1 setpriv --bounding-set=-sys_module --inh-caps=-sys_module cat /proc/spile-guarded
has err 'Operation not permitted'
kill $!
wait $! || fail "the script failed"

# Under sudo the command runs as root, as it does with SystemTap.
SUDO_UID=65534 SUDO_GID=65534 run 0 staprun guarded.ko -c 'sh -c "id -u; ls -l /proc/self/fd/"'
has out '^0$'
lacks out '> (/proc/spile|socket:)'
