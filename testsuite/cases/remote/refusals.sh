# SPDX-License-Identifier: GPL-2.0-or-later
# None of these reaches for a network.
. "$TESTLIB"

script='probe begin { exit() }'

for url in -oProxyCommand=true ssh://-oProxyCommand=true libvirt://domain 'two words' ''; do
	run 1 env PATH=/nonexistent "$STAP" --remote "$url" -e "$script"
	has err "^ERROR: '.*' is not valid for --remote"
done
run 1 env PATH=/nonexistent "$STAP" --remote localhost -e "$script"
has err 'hint: .*install openssh-client'
run 1 env PATH=/nonexistent "$STAP" --remote localhost --vm -e "$script"
has err '^ERROR: --vm and --remote cannot both be given'
run 1 env PATH=/nonexistent "$STAP" --remote localhost -F -e "$script"
has err '^ERROR: -F is for this machine'
