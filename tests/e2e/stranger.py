"""A client written from docs/protocol.md alone. It mirrors the world in the plain encoding, and sends commands.

It shares no code with the C client, and needs only Debian's python3-enet, python3-protobuf and protobuf-compiler.
To print a server's bodies:

    /usr/bin/python3 tests/e2e/stranger.py 127.0.0.1:7777
"""

import importlib
import math
import subprocess
import sys
import tempfile
import time
from collections import defaultdict, namedtuple
from dataclasses import dataclass, field
from pathlib import Path

import enet

PROTO = Path(__file__).resolve().parents[2] / "proto"
CHANNELS, RELIABLE, UNSEQUENCED = 5, 0, 1
SLOTS, VERSIONS_KEPT = 64, 64
FIELDS = ([0], [1], [2, 3, 4], [5, 6, 7], [8, 9, 10], [11, 12, 13])  # Where each lies among a slot's integers.
EMPTY = (0,) * 14
INPUT_PERIOD, INPUT_BYTES = 1 / 60, 1140

Body = namedtuple("Body", "id position rotation velocity angular_velocity asleep frozen")


def compile_messages():
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["protoc", f"-I{PROTO}", f"--python_out={folder}", *PROTO.glob("*.proto")], check=True)
        sys.path.insert(0, folder)
        module = importlib.import_module("wire_pb2")
        sys.path.remove(folder)
    return module


wire = compile_messages()


class Dismissed(Exception):
    """Its argument is the server's Dismissal."""


def signed(integer):
    return (integer + 2**63) % 2**64 - 2**63


def body_of(slot, welcome):
    flags = slot[1]
    step = math.sqrt(0.5) / (2 ** (welcome.rotation_bits - 1) - 1)
    rotation = [n * step for n in slot[5:8]]
    rotation.insert(flags & 3, math.sqrt(max(0, 1 - sum(c * c for c in rotation))))
    return Body(id=slot[0], position=[n * welcome.position_step for n in slot[2:5]], rotation=rotation,
                velocity=[n * welcome.velocity_step for n in slot[8:11]],
                angular_velocity=[n * welcome.velocity_step for n in slot[11:14]],
                asleep=bool(flags & 4), frozen=bool(flags & 8))


@dataclass
class Version:
    slots: dict = field(default_factory=dict)  # By number. It is complete when it has them all.
    carried: int = 0  # The tick of the newest snapshot that held a slice of it.


class Blocks:
    """The versions of the world's blocks, as integers."""

    def __init__(self):
        self.versions = defaultdict(dict)  # By block, and then by tick.
        self.departed = {}  # The tick at which a block last left the interest.

    def decode(self, snapshot):
        """Stores all of a datagram's slices. If a baseline is missing, it stores none and raises KeyError."""
        pieces = [piece for piece in snapshot.slices if snapshot.tick >= self.departed.get(piece.block, 0)]
        for piece, slots in [(piece, self.slots_of(piece, snapshot.tick)) for piece in pieces]:
            versions = self.versions[piece.block]
            version = versions.setdefault(snapshot.tick - piece.age, Version())
            version.slots.update(slots)
            version.carried = max(version.carried, snapshot.tick)
            if len(versions) > VERSIONS_KEPT:
                del versions[min(versions)]

    def slots_of(self, piece, tick):
        base = dict.fromkeys(range(SLOTS), EMPTY)
        if piece.baseline:
            base = self.versions[piece.block][tick - piece.age - piece.baseline].slots
        slots = {number: base[number] for number in range(piece.first, piece.end)}
        deltas = iter(piece.deltas)
        for number, changed in zip(piece.slots, piece.fields):
            integers = list(slots[number])
            for place in (place for bit, places in enumerate(FIELDS) if changed >> bit & 1 for place in places):
                integers[place] = signed(integers[place] + next(deltas))
            slots[number] = tuple(integers)
        return slots

    def depart(self, block, tick):
        self.departed[block] = tick
        self.versions[block] = {t: version for t, version in self.versions[block].items() if version.carried >= tick}

    def slots_at(self, tick):
        """The occupied slots, by id. Of a body that is in two blocks, the newer version wins."""
        newest = []
        for versions in self.versions.values():
            complete = [t for t, version in versions.items() if t <= tick and len(version.slots) == SLOTS]
            if complete:
                newest.append((max(complete), versions[max(complete)].slots))
        newest.sort(key=lambda pair: pair[0])
        return {slot[0]: slot for _, slots in newest for slot in slots.values() if slot[0]}


class Client:
    """`bodies` is the world at `tick`, by name or else by id. `tick` is None until the first world is whole.

    The messages that it does not use itself gather in `mail`, by their field's name in ServerMessage.
    """

    def __init__(self, address, **hello):
        host, port = address.split(":")
        self.hello = {"min_version": 1, "max_version": 1, **hello}
        self.host = enet.Host(None, 1, CHANNELS, 0, 0)
        self.peer = self.host.connect(enet.Address(host.encode(), int(port)), CHANNELS, 0)
        self.mail = defaultdict(list)
        self.input_due = 0
        self.start_over(None)

    def start_over(self, welcome):
        self.welcome = welcome
        self.tick, self.bodies = None, {}
        self.blocks = Blocks()
        self.descriptions = {}
        self.parts = {}  # For each recent snapshot's tick, a bit for each part that has been decoded.
        self.acknowledgments = {}  # For such a tick, how many more inputs will tell of it.
        self.newest = 0  # The latest tick of a decoded snapshot or of a Departure.
        self.undecodable = None
        self.departures, self.departure_tick = 0, 0
        self.actions, self.last_action = [], 0
        self.receipt = wire.Receipt()

    def close(self):
        self.peer.disconnect_now()

    def send(self, **message):
        """Sends a ClientMessage, as in `send(probe={})`."""
        self.transmit(RELIABLE, wire.ClientMessage(**message).SerializeToString())

    def transmit(self, channel, data):
        flags = enet.PACKET_FLAG_UNSEQUENCED if channel == UNSEQUENCED else enet.PACKET_FLAG_RELIABLE
        self.peer.send(channel, enet.Packet(data, flags))

    def act(self, *commands, enclosed=False):
        """Has the commands act in one step, as soon as they can. Returns the action's number.

        An action that would not fit in an Input must be `enclosed`.
        """
        self.last_action += 1
        action = {"number": self.last_action, "tick": self.newest}
        if enclosed:
            content = wire.Action(commands=commands).SerializeToString()
            self.send(enclosure={"action": self.last_action, "content": content, "epoch": self.welcome.epoch})
            self.actions.append(wire.Action(**action, enclosed=True))
        else:
            self.actions.append(wire.Action(**action, commands=commands))
        return self.last_action

    def run_until(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not condition():
            if time.monotonic() > deadline:
                raise TimeoutError("the condition never came true")
            self.on_event(self.host.service(5))
            if self.welcome and time.monotonic() >= self.input_due:
                self.send_input()

    def join(self):
        self.run_until(lambda: self.tick is not None)

    def send_input(self):
        message = wire.Input(
            epoch=self.welcome.epoch, tick=self.newest, undecodable=self.undecodable, actions=self.actions,
            acknowledgments=[{"tick": tick, "parts": self.parts[tick]} for tick in self.acknowledgments])
        while message.ByteSize() > INPUT_BYTES:
            del message.actions[-1]  # It waits for the receipts of those before it.
        self.transmit(UNSEQUENCED, message.SerializeToString())
        self.acknowledgments = {tick: left - 1 for tick, left in self.acknowledgments.items() if left > 1}
        self.input_due = time.monotonic() + INPUT_PERIOD

    def on_event(self, event):
        if event.type == enet.EVENT_TYPE_CONNECT:
            self.on_connect()
        elif event.type == enet.EVENT_TYPE_DISCONNECT:
            raise ConnectionError("the server is gone")
        elif event.type == enet.EVENT_TYPE_RECEIVE:
            self.on_packet(event.channelID, event.packet.data)

    def on_connect(self):
        self.send(hello=self.hello)

    def on_packet(self, channel, data):
        if channel == UNSEQUENCED:
            self.on_snapshot(wire.Snapshot.FromString(data))
        else:
            self.on_message(wire.ServerMessage.FromString(data))

    def on_message(self, message):
        kind = message.WhichOneof("kind")
        if kind == "welcome":
            self.start_over(message.welcome)
        elif kind == "dismissal":
            raise Dismissed(message.dismissal)
        elif kind == "descriptions":
            self.descriptions.update((each.id, each.body) for each in message.descriptions.descriptions)
        elif kind == "departure":
            self.on_departure(message.departure)
        elif kind:
            self.mail[kind].append(getattr(message, kind))

    def on_departure(self, departure):
        for body in departure.bodies:
            self.descriptions.pop(body, None)
        for block in departure.blocks:
            self.blocks.depart(block, departure.tick)
        self.departures += bool(departure.blocks)
        self.departure_tick = departure.tick
        self.newest = max(self.newest, departure.tick)

    def on_snapshot(self, snapshot):
        if not self.welcome or snapshot.epoch != self.welcome.epoch:
            return
        if snapshot.receipt.action > self.receipt.action:
            self.receipt = snapshot.receipt
            self.actions = [action for action in self.actions if action.number > self.receipt.action]
        try:
            self.blocks.decode(snapshot)
        except KeyError:
            if snapshot.tick >= self.newest:
                self.undecodable = snapshot.tick
            return
        if self.undecodable is not None and snapshot.tick > self.undecodable:
            self.undecodable = None
        self.newest = max(self.newest, snapshot.tick)
        parts = self.parts[snapshot.tick] = self.parts.get(snapshot.tick, 0) | 1 << snapshot.part
        self.acknowledgments[snapshot.tick] = 3
        if len(self.parts) > VERSIONS_KEPT:
            self.acknowledgments.pop(min(self.parts), None)
            del self.parts[min(self.parts)]
        if parts == 2**snapshot.parts - 1:
            self.show(snapshot)

    def show(self, snapshot):
        """Advances `bodies` to a snapshot whose parts have all come, unless it is not the whole and latest truth."""
        if snapshot.joining or snapshot.departures > self.departures:
            return
        if snapshot.tick < max(self.tick or 0, self.departure_tick):
            return
        slots = self.blocks.slots_at(snapshot.tick)
        if self.tick is None and any(n <= self.welcome.last_body and n not in self.descriptions for n in slots):
            return
        # While blocks lag, a body that is in none of them may be on its way to another.
        states = {body.id: body for body in self.bodies.values()} if snapshot.lag else {}
        states.update((n, body_of(slot, self.welcome)) for n, slot in slots.items())
        self.bodies = {self.descriptions[n].name or n: body for n, body in states.items() if n in self.descriptions}
        self.tick = snapshot.tick


if __name__ == "__main__":
    client = Client(sys.argv[1], name="stranger")
    client.join()
    print("tick", client.tick)
    for name, body in client.bodies.items():
        print(repr(name), body.position)
    client.close()
