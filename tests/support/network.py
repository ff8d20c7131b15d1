"""Computers and cables: network namespaces that have no way to the real network."""

import os
import pathlib
import subprocess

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
