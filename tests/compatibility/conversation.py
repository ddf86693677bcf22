"""Captures what a client and a server say to each other, and plays either side of it again.

A file has a line for each ENet packet: who sent it, its channel, and its bytes in base64.
"""

import base64
import threading
import time
from collections import Counter
from typing import NamedTuple

import enet
from stranger import CHANNELS, UNSEQUENCED, wire

# What a server sends only in answer to its client. How much else it sends is its own affair.
ANSWERS = {"welcome", "reply", "response", "spawned", "geometry"}


class Packet(NamedTuple):
    sender: str  # "client" or "server".
    channel: int
    data: bytes

    def message(self):
        kinds = (wire.ClientMessage, wire.Input) if self.sender == "client" else (wire.ServerMessage, wire.Snapshot)
        return kinds[self.channel == UNSEQUENCED].FromString(self.data)


def read(path):
    return [Packet(sender, int(channel), base64.b64decode(data))
            for sender, channel, data in (line.split(" ") for line in path.read_text().splitlines())]


def write(path, packets):
    path.write_text("".join(f"{each.sender} {each.channel} {base64.b64encode(each.data).decode()}\n"
                            for each in packets))


def advance(progress, packet):
    """Notes how far the packet's sender has come, in terms that hold however a release times and groups its packets."""
    message = packet.message()
    if isinstance(message, wire.Input):
        progress |= Counter(action=max((each.number for each in message.actions), default=0), step=message.step.number)
    elif isinstance(message, wire.Snapshot):
        progress |= Counter(action=message.receipt.action, tick=message.tick)
    elif message.WhichOneof("kind") == "exact":
        progress |= Counter(action=message.exact.receipt.action, step=message.exact.step)
    elif packet.sender == "client" or message.WhichOneof("kind") in ANSWERS:
        progress[message.WhichOneof("kind")] += 1


class End:
    """One end of a connection on loopback. With a server's address it is the client, and else it waits for one."""

    def __init__(self, server=None):
        self.other = "server" if server else "client"
        self.host = enet.Host(None if server else enet.Address(b"127.0.0.1", 0), 1, CHANNELS, 0, 0)
        self.peer, self.is_over = None, False
        if server:
            host, port = server.split(":")
            self.host.connect(enet.Address(host.encode(), int(port)), CHANNELS, 0)
        else:
            self.address = f"127.0.0.1:{self.host.address.port}"

    def receive(self):
        while (event := self.host.service(0)).type != enet.EVENT_TYPE_NONE:
            if event.type == enet.EVENT_TYPE_RECEIVE:
                yield Packet(self.other, event.channelID, event.packet.data)
            else:
                self.peer, self.is_over = event.peer, event.type == enet.EVENT_TYPE_DISCONNECT

    def send(self, packet):
        """Reliably on every channel, since a side that is played again cannot make up for a loss."""
        self.peer.send(packet.channel, enet.Packet(packet.data, enet.PACKET_FLAG_RELIABLE))


class Worker(threading.Thread):
    """Calls `turn` over and over, for as long as a `with` lasts."""

    def __enter__(self):
        self.is_done = threading.Event()
        self.start()
        return self

    def __exit__(self, *_):
        self.is_done.set()
        self.join()

    def run(self):
        while not self.is_done.wait(0.005):
            self.turn()


class Tap(Worker):
    """Stands between a server and the client that connects to `address`, and keeps their `packets`."""

    def __init__(self, server):
        super().__init__()
        self.to_server, self.to_client, self.packets = End(server), End(), []
        self.address = self.to_client.address

    def turn(self):
        self.forward(self.to_server, self.to_client)
        if self.to_server.peer:
            self.forward(self.to_client, self.to_server)

    def forward(self, source, target):
        for packet in source.receive():
            self.packets.append(packet)
            if not target.is_over:
                target.send(packet)
        if source.is_over and not target.is_over:
            target.peer.disconnect_later()


class Actor(Worker):
    """Plays one side against a live program. Each packet waits until that has come as far as the captured one had."""

    def __init__(self, packets, server=None):
        super().__init__()
        self.end, self.script, self.heard = End(server), list(packets), []
        self.progress, self.cue = Counter(), Counter()
        self.last_input, self.input_due = None, 0

    def turn(self):
        for packet in self.end.receive():
            self.heard.append(packet)
            advance(self.progress, packet)
        if self.end.peer and not self.end.is_over:
            self.play()

    def play(self):
        while self.script and self.progress >= self.cue:
            packet = self.script.pop(0)
            if packet.sender == self.end.other:
                advance(self.cue, packet)
            else:
                self.end.send(packet)
                self.last_input = packet if isinstance(packet.message(), wire.Input) else self.last_input
        if self.last_input and time.monotonic() > self.input_due:  # A server lets go for a client that is silent.
            self.end.send(self.last_input)
            self.input_due = time.monotonic() + 0.05
