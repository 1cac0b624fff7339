#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-or-later
# Runs in the guest. For each line "SECONDS FOLDER" it runs FOLDER/run.sh, saves what the kernel
# logged, and answers "done STATUS", followed by any of our modules that are still loaded.

find_leftovers() {
	local name rest
	leftovers=()
	while read -r name rest; do
		[[ $rest != *\(*O*\) ]] || leftovers+=("$name")
	done </proc/modules
}

read_log() {
	dmesg --read-clear --level=emerg,alert,crit,err,warn
}

# The kernel has data races of its own. A report is kept only if its title names a module.
drop_kernels_races() {
	awk '/BUG: KCSAN: / { is_dropped = !/KCSAN: .* \[/ }
		/ ={20}/ { is_dropped = 0; next }
		!is_dropped'
}

if [[ -n ${SPILE_TEST_GUEST_BUILD:-} ]]; then
	PATH=$SPILE_TEST_GUEST_BUILD:/usr/bin:/bin:/usr/sbin:/sbin
	export STAP=$SPILE_TEST_GUEST_BUILD/stap
fi
# A probe cannot read a page while khugepaged copies it, and cases expect every read to succeed.
huge_pages=/sys/kernel/mm/transparent_hugepage/enabled
[[ ! -w $huge_pages ]] || echo madvise >$huge_pages
kcsan=/sys/kernel/debug/kcsan
if [[ -d /sys/module/kcsan ]]; then
	[[ -e $kcsan ]] || mount -t debugfs none "${kcsan%/*}"
	echo on >$kcsan || exit
fi
dmesg --read-clear >"$RESULTS/boot.log"
echo ready
while read -r limit folder; do
	timeout -k 5 "$limit" env --default-signal bash "$folder/run.sh" \
		</dev/null >>"$folder/stdout" 2>>"$folder/stderr" &
	job=$!
	wait "$job" 2>/dev/null
	status=$?
	# After a killed staprun, its supervisor needs a moment.
	for ((tries = 0; tries < 50; tries++)); do
		find_leftovers
		((${#leftovers[@]} > 0)) || break
		sleep 0.1
	done
	kill -KILL -- "-$job" 2>/dev/null
	if [[ -e $kcsan ]]; then read_log | drop_kernels_races; else read_log; fi >"$folder/kernel.log"
	echo "done $status ${leftovers[*]}"
done
