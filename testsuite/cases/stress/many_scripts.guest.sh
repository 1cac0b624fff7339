# SPDX-License-Identifier: GPL-2.0-or-later
# Twenty-five scripts run at once, and each sees every event.
# build/per_cpu checks that there is room for a hundred.
#: kernel 6.1
#: module crowd_00 -e 'global n; probe kernel.trace("task_rename") { n += kernel_string($comm) == "counted" } probe end { println(n) }'
. "$TESTLIB"

# The guest's own memory is far quicker than the shared folder.
folder=$(mktemp -d -p /run)
trap 'rm -r "$folder"' EXIT
cp crowd_00.ko "$folder"
cd "$folder" || exit

scripts=({10..34})
runs=()
for i in "${scripts[@]}"; do
	# Modules need different names, and this is quicker than building each.
	LC_ALL=C sed "s/crowd_00/crowd_$i/g" crowd_00.ko >"crowd_$i.ko"
	staprun -v -s 1 "crowd_$i.ko" >"out$i" 2>"err$i" &
	runs+=($!)
done
for i in "${scripts[@]}"; do
	await grep -qE 'are armed|^ERROR' "err$i"
done
(for _ in {1..100}; do printf counted >/proc/self/comm; done)
kill "${runs[@]}"
for i in "${!runs[@]}"; do
	wait "${runs[i]}" || fail "a script failed: $(cat "err${scripts[i]}")"
	is "out${scripts[i]}" 100
done
