# SPDX-License-Identifier: GPL-2.0-or-later
# FAT leaves its page cache to the generic helpers.
set -e
modprobe -a brd msdos nls_cp437
busybox mkdosfs /dev/ram0
mkdir fat
mount -t msdos /dev/ram0 fat
/usr/bin/python3 -IS - <<'PYTHON'
import fcntl, mmap, os, struct

FIBMAP = 1
fd = os.open("fat/data", os.O_RDWR | os.O_CREAT)
os.write(fd, bytes(8192))
os.pwrite(fd, b"12345", 4100)
os.fsync(fd)
os.posix_fadvise(fd, 0, 0, os.POSIX_FADV_DONTNEED)
with mmap.mmap(fd, 8192) as pages:
    pages[4096] = 1
fcntl.ioctl(fd, FIBMAP, struct.pack("i", 3))
os.sendfile(os.open("fat/copy", os.O_WRONLY | os.O_CREAT), fd, 0, 77)
PYTHON
umount fat
modprobe -r brd
