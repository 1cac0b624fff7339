# SPDX-License-Identifier: GPL-2.0-or-later
"""Serves a tmpfs on the loopback device, mounts it by NFS 3 and 4, and works on a file in it."""
import ctypes
import fcntl
import mmap
import os
import socket
import struct
import threading
import time

TOP = "/dev/shm/nfs"
EXPORT, CLIENT = TOP + "/export", TOP + "/client"
MOUNT_PROGRAM = 100005
libc = ctypes.CDLL(None, use_errno=True)


def mount(source, target, kind, options=""):
    os.makedirs(target, exist_ok=True)
    if libc.mount(source.encode(), target.encode(), kind.encode(), 0, options.encode()):
        raise OSError(ctypes.get_errno(), "cannot mount " + source)


def tell(path, text):
    fd = os.open(path, os.O_RDWR)
    os.write(fd, text.encode() + b"\n")
    answer = os.read(fd, 1000) if path.endswith("filehandle") else b""
    os.close(fd)
    return answer


def answer_calls(connection):
    """Stands in for rpcbind, which agrees to everything, and for mountd."""
    while mark := connection.recv(4, socket.MSG_WAITALL):
        call = connection.recv(int.from_bytes(mark, "big") & 0xFFFF, socket.MSG_WAITALL)
        xid, _, _, program, _, procedure = struct.unpack_from("!6I", call)
        result = struct.pack("!I", 1)
        if program == MOUNT_PROGRAM and procedure == 1:
            text = tell(TOP + "/control/filehandle", f"local {EXPORT} 64")
            handle = bytes.fromhex(text.decode().strip()[2:])
            result = struct.pack("!II", 0, len(handle)) + handle + struct.pack("!II", 1, 1)
        header = struct.pack("!7I", 1 << 31 | 24 + len(result), xid, 1, 0, 0, 0, 0)
        connection.sendall(header + result)


def accept_calls(listener):
    while True:
        threading.Thread(target=answer_calls, args=(listener.accept()[0],), daemon=True).start()


def start_server():
    listener = socket.create_server(("127.0.0.1", 111))
    threading.Thread(target=accept_calls, args=(listener,), daemon=True).start()
    mount("tmpfs", EXPORT, "tmpfs")
    mount("nfsd", TOP + "/control", "nfsd")
    expiry = int(time.time()) + 10000
    tell("/proc/net/rpc/auth.unix.ip/channel", f"nfsd 127.0.0.1 {expiry} local")
    # The flags are insecure, no_subtree_check and fsid.
    tell("/proc/net/rpc/nfsd.export/channel", f"local {EXPORT} {expiry} {0x2402} 65534 65534 0")
    tell("/proc/net/rpc/nfsd.fh/channel", f"local 1 \\x00000000 {expiry} {EXPORT}")
    # The shortest time for which version 4 makes clients wait after the start.
    for name in "nfsv4leasetime", "nfsv4gracetime":
        tell(f"{TOP}/control/{name}", "10")
    tell(TOP + "/control/threads", "1")


def work(version):
    mount("127.0.0.1:" + (EXPORT if version == 3 else "/"), CLIENT, "nfs",
          f"vers={version},addr=127.0.0.1,port=2049,proto=tcp,rsize=8192,wsize=8192," +
          ("mountport=111,mountproto=tcp,nolock" if version == 3 else "clientaddr=127.0.0.1"))
    os.chdir(CLIENT)
    os.mkdir("folder", 0o750)
    os.mknod("folder/data", 0o600)
    fd = os.open("folder/data", os.O_RDWR)
    fcntl.fcntl(fd, fcntl.F_SETFL, os.O_NONBLOCK)
    os.write(fd, bytes(16384))
    os.fsync(fd)
    os.posix_fadvise(fd, 0, 0, os.POSIX_FADV_DONTNEED)
    os.lseek(fd, -16384, os.SEEK_END)
    os.read(fd, 16384)
    os.posix_fadvise(fd, 0, 0, os.POSIX_FADV_DONTNEED)
    with mmap.mmap(fd, 16384, prot=mmap.PROT_READ) as pages:
        pages.madvise(mmap.MADV_RANDOM)
        assert pages[8192] == 0
    fcntl.lockf(fd, fcntl.LOCK_EX, 10, 5)
    os.close(fd)
    os.rename("folder/data", "folder/moved")
    os.unlink("folder/moved")
    os.rmdir("folder")
    assert not os.path.exists("missing")
    os.chdir("/")
    libc.umount(CLIENT.encode())


start_server()
work(3)
work(4)
tell(TOP + "/control/threads", "0")
for folder in TOP + "/control", EXPORT:
    libc.umount2(folder.encode(), 2)
