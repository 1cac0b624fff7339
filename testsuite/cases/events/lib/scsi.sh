# SPDX-License-Identifier: GPL-2.0-or-later
# Reads 12 KB from a simulated SCSI disk, and writes 24 KB to it.
set -e
modprobe sd_mod
modprobe scsi_debug dev_size_mb=4 delay=0
until disk=$(ls /sys/bus/pseudo/drivers/scsi_debug/adapter0/host*/target*/*/block 2>/dev/null) &&
	dd if="/dev/$disk" of=/dev/null bs=12k count=1 iflag=direct 2>/dev/null; do
	sleep 0.1
done
dd if=/dev/zero of="/dev/$disk" bs=24k count=1 oflag=direct status=none
modprobe -r scsi_debug
