# SPDX-License-Identifier: GPL-2.0-or-later
# Without -g, no script can take a CPU, the machine's memory or a device.
#: module searcher -DMAXSTRINGLEN=32768 $CASE_DIR/scripts/searcher.stp
#: module every_tick $CASE_DIR/scripts/every_tick.stp
#: module greedy -DMAXMEMORY=1024 -e 'probe kernel.function("vfs_*").return.maxactive(4096) { exit() }'
#: module shells -e 'probe begin { for (i = 0; i < 20000; i++) system("exec sleep 1000"); warn("queued"); exit() }'
#: module device -e 'global at = 0; probe begin { try { println(kernel_int(at)) } catch { log("refused") } exit() }'
#: module video $CASE_DIR/scripts/video.stp
#: module private -e 'probe procfs("file").umask(0777).read { $value = "" }'
# shellcheck source=testsuite/cases/stress/scripts/stress.sh
. "$CASE_DIR/scripts/stress.sh"

run 1 staprun searcher.ko -c "$SAMPLES/hammer 1 1 getppid"
has err 'kept its CPU from all other work for 5 seconds'

if staprun every_tick.ko -T 3 >out 2>err; then
	has err 'events were skipped because handlers took over 70% of a CPU'
	is out end
else
	# On a busy host, one run of the handler can reach the other limit.
	has err 'kept its CPU from all other work for 5 seconds'
fi

run 1 staprun greedy.ko
has err '^ERROR: the return probes would take [0-9]+ kB, and 1024 kB can be spared'

setsid staprun shells.ko 2>err &
await grep -q 'commands of system() were dropped because 10000 were waiting' err
kill -KILL -- -$!
wait $! 2>/dev/null
await is_unloaded shells

echo 1 >/proc/sys/kernel/kptr_restrict
registers=$(awk '/phys=0x00000000(f|08).* ioremap/ { print substr($1, 1, 18); exit }' /proc/vmallocinfo)
run 0 staprun device.ko "at=${registers:?}"
is out refused
if [[ $(uname -m) == aarch64 ]]; then
	run 0 staprun device.ko "at=0xfe${registers:4}"
else
	run 0 staprun video.ko
fi
is out refused

run 0 staprun private.ko -c 'stat -c %a /proc/systemtap/private/file'
is out 400

# As if its loader had been killed before it could open the module.
insmod private.ko || fail "cannot load the module"
run 1 staprun -T 0 private.ko
has err 'a module of that name is loaded'
await staprun -T 0 private.ko
