# SPDX-License-Identifier: GPL-2.0-or-later
# pktgen has a thread for each CPU, scsi_debug a work queue with a rescuer, ttyprintk a terminal.
set -e
modprobe -a pktgen scsi_debug ttyprintk
modprobe -r pktgen scsi_debug ttyprintk

# A new priority needs a new pool of workers.
echo 7 >/sys/devices/virtual/workqueue/writeback/nice
echo 0 >/sys/devices/virtual/workqueue/writeback/nice

mkdir groups
mount -t cgroup2 cgroup2 groups
echo +memory >groups/cgroup.subtree_control
mkdir groups/small
echo 4M >groups/small/memory.max
sh -c 'echo 0 >groups/small/cgroup.procs; dd if=/dev/zero of=/dev/null bs=64M count=1; :' 2>/dev/null || true
rmdir groups/small
umount groups
