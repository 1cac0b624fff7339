# SPDX-License-Identifier: GPL-2.0-or-later
# No root, no HOME, a cache that cannot be written, and programs of another user's under /tmp.
#: timeout 600
. "$TESTLIB"

((EUID == 0)) || skip "the other cases already run as an ordinary user"
as_user=(setpriv --reuid 4321 --regid 4321 --clear-groups)
"${as_user[@]}" unshare --user true || skip "user namespaces are forbidden here"
headers=$(stap --doctor --vm -r "$RELEASE" | awk '$2 == "headers" { path = $3 } END { print path }')
"${as_user[@]}" test -r "$headers/Makefile" || skip "only root can read the kernel in $headers"

open=$(mktemp -d -p /tmp)
trap 'rm -rf "$open"' EXIT
chmod 755 "$open"
mkdir "$open/spile-source" "$open/work" "$open/cache"
cp "$BUILD"/{stap,staprun,spile-core,spile-init} "$open"
cp -r "$TOP"/{tapset,runtime} "$open/spile-source"
chown 4321:4321 "$open/work"

run 0 "${as_user[@]}" env -i -C "$open/work" PATH="$PATH" XDG_CACHE_HOME="$open/cache" \
	SPILE_KERNEL_PATH="$SPILE_KERNEL_PATH" "$open/stap" --vm -r "$RELEASE" \
	-e 'probe begin { println("begin") }' -c "sh -c 'id -u; touch made /tmp/scratch'"
is out $'begin\n0'
is err ''
[[ $(stat -c %u "$open/work/made") == 4321 ]] || fail "the new file is not the user's"

run 1 setpriv --reuid 4321 --regid 4321 --groups 4322 env -C "$open/work" "$open/stap" --vm \
	-r "$RELEASE" -e 'probe begin { exit() }'
has err '^ERROR: this virtiofsd needs root, or a user namespace'
has err 'hint: sudo (apt-get install uidmap|usermod --add-subgids)'
