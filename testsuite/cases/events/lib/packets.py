# SPDX-License-Identifier: GPL-2.0-or-later
"""Known packets through tap devices that lead nowhere: routed, bridged, or over TCP."""
import fcntl
import os
import socket
import struct
import sys
import time

TUNSETIFF, SIOCSIFFLAGS, SIOCSIFADDR, SIOCSIFMTU = 0x400454CA, 0x8914, 0x8916, 0x8922
SIOCSIFHWADDR, SIOCBRADDBR, SIOCBRDELBR, SIOCBRADDIF = 0x8924, 0x89A0, 0x89A1, 0x89A2
OURS, THEIRS, EVERYONE = b"\2\0\0\0\0\xab", b"\2\0\0\0\0\x09", b"\xff" * 6
control = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)


def configure(request, name, value, fd=control):
    fcntl.ioctl(fd, request, struct.pack("16s24s", name.encode(), value))


def setting(name, value):
    with open("/proc/sys/net/" + name, "r+") as file:
        old = file.read()
        file.seek(0)
        file.write(str(value))
    return old


def counter(name):
    for path in "/proc/net/snmp", "/proc/net/netstat":
        lines = [line.split() for line in open(path)]
        for names, values in zip(lines[::2], lines[1::2]):
            if name in names:
                return int(values[names.index(name)])


class Counting:
    """Waits at its end until the kernel's counter of that name has gone up."""

    def __init__(self, name):
        self.name, self.start = name, counter(name)

    def has_risen(self):
        return counter(self.name) > self.start

    def __enter__(self):
        return self

    def __exit__(self, failure, *rest):
        while not failure and not self.has_risen():
            time.sleep(0.05)


def tap(name):
    fd = os.open("/dev/net/tun", os.O_RDWR)
    configure(TUNSETIFF, name, struct.pack("H", 0x1002), fd)
    configure(SIOCSIFHWADDR, name, b"\1\0" + OURS)
    configure(SIOCSIFFLAGS, name, b"\1")
    return fd


def datagram(size):
    return struct.pack("!4H", 4001, 4002, 8 + size, 0) + bytes(size)


def ipv4(destination, protocol=17, fragment=0, size=8):
    header = struct.pack("!BBHHHBBH4s4s", 0x45, 0, 28 + size, 7, fragment, 64, protocol, 0,
                         socket.inet_aton("10.0.0.9"), socket.inet_aton(destination))
    checksum = 0xFFFF - sum(struct.unpack("!10H", header)) % 0xFFFF
    return (OURS + THEIRS + b"\x08\0" + header[:10] + struct.pack("!H", checksum) + header[12:] +
            datagram(size))


def ipv6(destination):
    ends = b"".join(socket.inet_pton(socket.AF_INET6, end) for end in ("fd00::9", destination))
    header = struct.pack("!IHBB", 6 << 28, 16, 17, 64)
    return OURS + THEIRS + b"\x86\xdd" + header + ends + datagram(8)


def route():
    fd = tap("tap7")
    configure(SIOCSIFMTU, "tap7", struct.pack("i", 1280))
    configure(SIOCSIFADDR, "tap7", struct.pack("HH4s", 2, 0, socket.inet_aton("10.0.0.1")))
    fcntl.ioctl(socket.socket(socket.AF_INET6, socket.SOCK_DGRAM), SIOCSIFADDR,
                socket.inet_pton(socket.AF_INET6, "fd00::1") +
                struct.pack("ii", 64, socket.if_nametoindex("tap7")))
    os.write(fd, ipv4("192.0.2.1"))
    os.write(fd, ipv4("10.0.0.1", protocol=253))
    setting("ipv4/conf/tap7/forwarding", 1)
    setting("ipv6/conf/all/forwarding", 1)
    os.write(fd, ipv4("192.0.2.2"))
    os.write(fd, ipv4("10.0.0.10"))
    os.write(fd, ipv4("10.0.0.11", size=1400))
    os.write(fd, ipv4("10.0.0.12", size=1400, fragment=0x4000))
    os.write(fd, ipv6("fd00::10"))
    setting("ipv6/conf/all/forwarding", 0)
    patience = setting("ipv4/ipfrag_time", 1)
    with Counting("ReasmTimeout"):
        os.write(fd, ipv4("10.0.0.1", fragment=0x2000))
    setting("ipv4/ipfrag_time", patience)
    for family, host in (socket.AF_INET, "127.0.0.1"), (socket.AF_INET6, "::1"):
        sender = socket.socket(family, socket.SOCK_DGRAM)
        sender.bind((host, 4001))
        sender.sendto(b"known", (host, 4002))


def bridge():
    taps = tap("tap7"), tap("tap8")
    fcntl.ioctl(control, SIOCBRADDBR, b"bridge7\0")
    for name in "tap7", "tap8":
        configure(SIOCBRADDIF, "bridge7", struct.pack("i", socket.if_nametoindex(name)))
    configure(SIOCSIFFLAGS, "bridge7", b"\1")
    request = (EVERYONE + THEIRS + b"\x08\x06\0\1\x08\0\6\4\0\1" + THEIRS + b"\x0a\0\0\x09" +
               bytes(6) + b"\x0a\0\0\x4d")
    while open("/sys/class/net/tap8/brport/state").read() != "3\n":
        time.sleep(0.05)
    os.write(taps[0], request)
    os.write(taps[0], EVERYONE + THEIRS + b"\x88\xb5" + bytes(28))
    socket.socket(socket.AF_PACKET, socket.SOCK_RAW).sendto(request, ("bridge7", 0))
    configure(SIOCSIFFLAGS, "bridge7", b"\0")
    fcntl.ioctl(control, SIOCBRDELBR, b"bridge7\0")


def listen(port):
    return socket.create_server(("127.0.0.1", port), backlog=0)


def connect(port):
    client = socket.socket()
    client.setblocking(False)
    client.connect_ex(("127.0.0.1", port))
    return client


def tcp():
    with Counting("AttemptFails"):
        client = connect(4010)

    listener = listen(4011)
    client, server = connect(4011), listener.accept()[0]
    with Counting("DelayedACKs") as delays:
        while not delays.has_risen():
            server.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 0)
            client.send(b"x")
            time.sleep(0.1)
    with Counting("EstabResets"):
        server.close()

    listener = listen(4012)
    with Counting("ListenOverflows"), Counting("RetransSegs"):
        clients = [connect(4012) for _ in range(2)]
    clients.clear()

    listener = listen(4013)
    limits = setting("ipv4/tcp_mem", "1 1 100000")
    with Counting("TCPMemoryPressures") as pressures:
        while not pressures.has_risen():
            client, server = connect(4013), listener.accept()[0]
            clients += client, server
            server.send(bytes(1 << 20), socket.MSG_DONTWAIT)
    setting("ipv4/tcp_mem", limits)


for job in sys.argv[1:]:
    {"route": route, "bridge": bridge, "tcp": tcp}[job]()
