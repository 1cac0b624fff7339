# SPDX-License-Identifier: GPL-2.0-or-later
# Without its image in /boot, the running kernel's own BTF and symbols give the same module.
# Newer packages have no image in /boot.
#: kernel 5.10 6.1 6.12
# The module only has the host compile the header that gives the variable its type.
#: module warm -e 'probe begin { println(@var("nr_threads")) }'
# shellcheck disable=SC2016
. "$TESTLIB"

export SPILE_NO_KERNEL_DWARF=1
cat >script.stp <<'END'
probe kernel.function("vfs_read") { println($count, @var("nr_threads")) }
probe kernel.trace("sched:sched_process_f*"), kernel.data("total_forks").write { println(pp()) }
END
cat >imageless <<'END'
IFS=:
for root in / $SPILE_KERNEL_PATH; do
	if [ -d "$root/boot" ]; then mount -t tmpfs none "$root/boot"; fi
done
exec "$@"
END
run 0 stap -p3 script.stp
has out sched:sched_process_fork
mv out with_image
run 0 unshare -m sh -e imageless stap -p3 script.stp
diff with_image out || fail "the code differs"
