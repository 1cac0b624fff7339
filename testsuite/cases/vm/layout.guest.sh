# The guest sees the host's files, can write only where it should, and has no network.
. "$TESTLIB"

[[ $(uname -r) == "$RELEASE" ]] || fail "the guest runs $(uname -r)"
echo here >written || fail "the current folder is not writable"
for folder in /tmp /var/tmp /dev/shm; do
	run 0 mktemp -p "$folder"
done
run 1 touch /etc/spile-test
has err 'Read-only file system'
run 0 ls /sys/class/net
is out lo
