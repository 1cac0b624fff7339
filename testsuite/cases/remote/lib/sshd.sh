# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
# Starts an sshd on the guest's loopback, with accounts and keys of its own, and puts an ssh that
# knows only those first in PATH. "admin" is root, "plain" is not, and the others are odd hosts.
. "$TOP/testsuite/lib/kernels.sh"

root=$UNPACKED/openssh
[[ ! -x /usr/sbin/sshd ]] || root=
[[ -x $root/usr/sbin/sshd ]] || skip "no sshd; ./dev check unpacks one"

site=$(mktemp -d /run/site.XXXXXX)
mkdir -p /run/sshd "$site/bin"
chmod 755 "$site"
ssh-keygen -q -t ed25519 -N '' -f "$site/key" || fail "no key"
# The build tree may be closed to ordinary users.
cp "$STAPRUN" "$site/bin/staprun"
echo "sshd:*:900:900::/:/bin/false
plain:*:901:901::/:/bin/sh" >"$site/passwd"
printf '%s:*:0:0::/:/bin/sh\n' root admin chatty ancient bare stranger >>"$site/passwd"
cat >"$site/sshd_config" <<TEXT
ListenAddress 127.0.0.1:2222
HostKey $site/key
PidFile $site/pid
AuthorizedKeysFile $site/key.pub
AuthenticationMethods publickey
StrictModes no
SetEnv PATH=$site/bin:/usr/bin:/bin
TEXT
for part in Session Auth; do
	helper=$root/usr/lib/openssh/sshd-${part,}
	[[ ! -x $helper ]] || echo "Sshd${part}Path $helper" >>"$site/sshd_config"
done
cat >>"$site/sshd_config" <<TEXT
Match User chatty
	ForceCommand printf 'Welcome, and no newline'; staprun --serve
Match User ancient
	ForceCommand setarch --uname-2.6 staprun --serve
Match User bare
	ForceCommand no-such-staprun
Match User stranger
	AuthorizedKeysFile none
TEXT
echo "* $(cat "$site/key.pub")" >"$site/known_hosts"
cat >"$site/ssh_config" <<TEXT
HostName 127.0.0.1
Port 2222
User admin
IdentityFile $site/key
IdentitiesOnly yes
IdentityAgent none
UserKnownHostsFile $site/known_hosts
KexAlgorithms curve25519-sha256
TEXT
mkdir "$site/client"
printf '#!/bin/sh\nexec %s -F %s "$@"\n' "$(command -v ssh)" "$site/ssh_config" >"$site/client/ssh"
chmod +x "$site/client/ssh"
PATH=$site/client:$PATH

# shellcheck disable=SC2016 # for the inner shell
unshare --mount sh -c 'mount --bind "$0/passwd" /etc/passwd && exec "$1" -D -e -f "$0/sshd_config"' \
	"$site" "$root/usr/sbin/sshd" 2>sshd.log &
trap 'kill "$(cat "$site/pid")"' EXIT
await test -s "$site/pid"

no_module() {
	! grep -q '^stap_' /proc/modules
}
