#: module targets $CASE_DIR/scripts/targets.stp $SAMPLES/joiner
#: module cpu --example cpu-profile --folded=-
# Targets are chosen by PID, name, cgroup or container, and those that come later count too.
# shellcheck source=testsuite/lib/case.sh
. "$TESTLIB"

joiner=$SAMPLES/joiner

# stopped STEP...: starts joiner, and waits until it has stopped itself.
stopped() {
	"$joiner" "$@" &
	await grep -q '^State:.T' "/proc/$!/status"
}

stopped stop 2 fork 3
first=$!
stopped stop 4
second=$!
staprun -v targets.ko -x "$first $second" >out 2>err &
tracer=$!
await grep -q 'probes are armed' err
"$joiner" 9
for pid in $first $second; do
	lacks err "process $pid has exited"
	kill -CONT "$pid"
	wait "$pid"
	await grep -q "^WARNING: target process $pid has exited$" err
done
kill $tracer
wait $tracer
is out 'probe 2
set 2 target
probe 3
set 3
probe 4
set 4 target'

run 0 staprun targets.ko -x "$first,$$" -T 0
is err "WARNING: target process $first has exited"
run 1 staprun targets.ko -x "$first"
has err "there is no process $first$"

# By name: one that runs, one that renames itself, and one that starts under the name.
stopped name=a-name-of-more-than-15 stop 2
ln -s "$joiner" worker
cat >job <<END
kill -CONT $!
while grep -qs '^State:.[^Z]' /proc/$!/status; do sleep 0.1; done
$joiner 9 name=worker probed 3
./worker fork name=child 4
END
run 0 staprun targets.ko --comm=a-name-of-more-than-15 --comm=worker -c 'sh job'
is out 'probe 2
set 2 target
probe 3
set 3 target
probe 4
set 4'
is err "WARNING: no process is named 'worker' yet"

root=$(mktemp -d /tmp/cgroup.XXXXXX)
mount -t cgroup2 none "$root"
trap 'find "$root" -mindepth 1 -depth -type d -delete; umount "$root"; rmdir "$root"' EXIT
id=$(printf 'f123456789abcde%s' 0 1 2 3)
scope=/spile/docker-$id.scope
mkdir -p "$root/spile-other" "$root/spile/libpod-conmon-$id.scope"

# The cgroup is made during the run. A process enters it, goes deeper, and leaves.
cat >job <<END
mkdir -p $root$scope/inner
$joiner cgroup=$root/spile-other 9 cgroup=$root$scope probed 2 cgroup=inner fork 3 cgroup=$root 9
$joiner cgroup=$root/spile/libpod-conmon-$id.scope 9
END
for flag in "--cgroup=/sys/fs/cgroup$scope/" "--container=${id:0:12}"; do
	run 0 staprun targets.ko "$flag" -c 'sh job' shows_cgroups=1
	is out "probe 2
set 2 target
in $scope $(stat -c %i "$root$scope") '$id'
probe 3
set 3 target
in $scope/inner $(stat -c %i "$root$scope/inner") '$id'"
	has err "^WARNING: no process is in (cgroup '$scope'|container '${id:0:12}') yet$"
done

cat >job <<END
$SAMPLES/workloads warm
echo 0 >$root$scope/cgroup.procs
$SAMPLES/workloads warm
END
run 0 staprun cpu.ko --folded=- --cgroup=/ -c 'sh job' by_container=1
has out '^\[host\];workloads;_start;.*;warm '
has out "^${id:0:12};workloads;_start;.*;warm "
