"""Computers and cables: network namespaces that have no way to the real network."""

import collections
import os
import pathlib
import random
import select
import socket
import subprocess
import sys
import threading
import time

import pytest

needs_namespaces = pytest.mark.skipif(
    subprocess.run(["unshare", "--map-root-user", "--net", "true"], capture_output=True).returncode,
    reason="this system does not let a user make namespaces")


class Computer:
    def __init__(self, beside=None):
        # Only namespaces of one owner can be joined by a cable.
        owner = ["unshare", "--map-root-user"] if beside is None else [*beside.as_root, "unshare"]
        self.holder = subprocess.Popen([*owner, "--net", "sh", "-c", "echo; exec cat"],
                                       stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.holder.stdout.readline()
        self.as_root = ["nsenter", "--target", str(self.holder.pid), "--user", "--net",
                        "--preserve-credentials"]
        # D-Bus refuses a program that does not know who it really is.
        self.as_user = [*self.as_root, "unshare", f"--map-user={os.getuid()}",
                        f"--map-group={os.getgid()}"]
        self.configure("ip link set lo up")

    def configure(self, command):
        subprocess.run([*self.as_root, *command.split()], check=True,
                       env={**os.environ, "PATH": os.environ["PATH"] + ":/usr/sbin"})

    def plug(self, other, cable, subnet):
        """This computer is SUBNET.1 and the other SUBNET.2."""
        self.configure(f"ip link add {cable} type veth peer name {cable} netns {other.holder.pid}")
        for number, end in enumerate((self, other), 1):
            # With no IPv6 address, the kernel sends nothing of its own.
            end.configure(f"ip link set {cable} addrgenmode none")
            end.configure(f"ip address add {subnet}.{number}/24 dev {cable}")
            end.configure(f"ip link set {cable} up")

    def packets_heard(self, cable):
        table = pathlib.Path(f"/proc/{self.holder.pid}/net/dev").read_text()
        return int(table.split(f"{cable}:")[1].split()[1])

    def close(self):
        self.holder.communicate()


OPEN_TUNNEL = """
import fcntl, os, socket, struct
TUNSETIFF, TUN_WITHOUT_HEADERS = 0x400454CA, 0x1001
tunnel = os.open("/dev/net/tun", os.O_RDWR)
fcntl.ioctl(tunnel, TUNSETIFF, struct.pack("16sH22x", b"wifi", TUN_WITHOUT_HEADERS))
socket.send_fds(socket.socket(fileno=0), [b"."], [tunnel])
"""


class BadWifi:
    """Joins two computers as SUBNET.1 and SUBNET.2, and loses and delays what they send."""

    def __init__(self, computers, subnet, loss, delay):
        self.loss, self.delay, self.lost = loss, delay, 0
        self.is_open = True
        self.ends = []
        for number, computer in enumerate(computers, 1):
            near, far = socket.socketpair()
            with near, far:
                subprocess.run([*computer.as_root, sys.executable, "-c", OPEN_TUNNEL], stdin=far,
                               check=True)
                self.ends += socket.recv_fds(near, 1, 1)[1]
            computer.configure(f"ip address add {subnet}.{number}/24 dev wifi")
            computer.configure("ip link set wifi up")
        self.thread = threading.Thread(target=self._carry)
        self.thread.start()

    def _carry(self):
        chance, flying = random.Random(1), collections.deque()
        while self.is_open:
            for end in select.select(self.ends, [], [], 0.005)[0]:
                packet = os.read(end, 2000)
                if chance.random() < self.loss:
                    self.lost += 1
                else:
                    flying.append((time.monotonic() + self.delay, sum(self.ends) - end, packet))
            while flying and flying[0][0] <= time.monotonic():
                os.write(*flying.popleft()[1:])

    def close(self):
        self.is_open = False
        self.thread.join()
        for end in self.ends:
            os.close(end)
