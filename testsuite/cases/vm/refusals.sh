# What keeps a module from running is said once, with its remedy, and nothing is started.
. "$TESTLIB"

script='probe begin { exit() }'

if [[ $(uname -r) != "$RELEASE" ]]; then
	run 1 stap -r "$RELEASE" -e "$script"
	has err "^ERROR: a module for kernel .* cannot run on this machine's"
	has err 'hint: .*--vm'
fi

run 1 stap --vm -r "$RELEASE" -x 1 -e "$script"
has err '^ERROR: -x names a process on this machine'

run 1 env PATH=/nonexistent "$STAP" --vm -r "$RELEASE" -e "$script"
has err '^ERROR: --vm needs qemu-system-x86_64'
has err 'hint: install qemu-system-x86'

run 1 env SPILE_VIRTIOFSD=/nonexistent stap --vm -r "$RELEASE" -e "$script"
has err '^ERROR: --vm needs virtiofsd'

run 1 env SPILE_KERNEL_PATH="$PWD" stap --vm -e "$script"
has err '^ERROR: --vm found no kernel'
