"""Hosts in network namespaces of their own, and what nftables does to the links between them."""

import contextlib
import json
import os
import subprocess

# Both ends drop on receipt, so a sender learns nothing, as on a real network.
RULES = """
table ip weather {
    counter lost {}
    counter cut_off {}
    set unreachable { type ipv4_addr; }
    chain arrivals {
        type filter hook input priority 0;
        iifname "lo" accept
        ip saddr @unreachable counter name cut_off drop
        numgen random mod 100 < %d counter name lost drop
    }
}
"""


class Host:
    def __init__(self, namespace, address):
        self.namespace, self.address = namespace, address

    def command(self, *words):
        return ["ip", "netns", "exec", self.namespace, *map(str, words)]

    def run(self, *words, **options):
        return subprocess.run(self.command(*words), check=True, text=True, stdout=subprocess.PIPE, **options).stdout

    def dropped(self, counter):
        listing = json.loads(self.run("nft", "--json", "list", "counter", "ip", "weather", counter))
        return listing["nftables"][-1]["counter"]["packets"]


def add_host(stack, name, number, loss_percent):
    host = Host(f"thrustline-{os.getpid()}-{name}", f"10.77.0.{number}")
    subprocess.run(["ip", "netns", "add", host.namespace], check=True)
    stack.callback(subprocess.run, ["ip", "netns", "delete", host.namespace])
    host.run("ip", "link", "set", "dev", "lo", "up")
    host.run("nft", "--file", "-", input=RULES % loss_percent)
    return host


def bring_up(host, device):
    host.run("ip", "address", "add", f"{host.address}/24", "dev", device)
    host.run("ip", "link", "set", "dev", device, "up")


@contextlib.contextmanager
def network(names, loss_percent):
    """Gives the server's host, and one for each name on a bridge with it. Nothing leads out of them."""
    with contextlib.ExitStack() as stack:
        server = add_host(stack, "server", 1, loss_percent)
        server.run("ip", "link", "add", "name", "switch", "type", "bridge")
        bring_up(server, "switch")
        hosts = [add_host(stack, name, number, loss_percent) for number, name in enumerate(names, 2)]
        for name, host in zip(names, hosts):
            server.run("ip", "link", "add", "name", name, "master", "switch", "up", "type", "veth",
                       "peer", "name", "cable", "netns", host.namespace)
            bring_up(host, "cable")
        yield server, *hosts


@contextlib.contextmanager
def partition(*deaf_to):
    """Each pair is a host, and another from which nothing reaches it meanwhile."""
    def change(verb):
        for host, other in deaf_to:
            host.run("nft", verb, "element", "ip", "weather", "unreachable", f"{{ {other.address} }}")

    change("add")
    try:
        yield
    finally:
        change("delete")
