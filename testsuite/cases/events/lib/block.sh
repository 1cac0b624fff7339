# SPDX-License-Identifier: GPL-2.0-or-later
# Reads and writes known sectors of a RAM disk, which takes bios, and of a device with a queue.
set -e
modprobe mq-deadline
modprobe brd rd_nr=1
modprobe null_blk nr_devices=1 gb=1 blocking=1
echo mq-deadline >/sys/block/nullb0/queue/scheduler
dd if=/dev/zero of=/dev/ram0 bs=8k seek=5 count=1 oflag=direct status=none
dd if=/dev/nullb0 of=/dev/null bs=4k skip=9 count=1 iflag=direct status=none
dd if=/dev/zero of=/dev/ram0 bs=4k seek=99 count=1 conv=fsync status=none
dd if=/dev/nullb0 of=/dev/null bs=4k count=1 status=none
modprobe -r brd null_blk
