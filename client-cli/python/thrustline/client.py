"""A player in a room."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal

from numpy.typing import ArrayLike

from . import _c
from ._c import NULL, ffi, lib
from ._link import Link
from .bodies import Body, World, read_world
from .errors import BadInput, RoomEnded
from .lobby import DEFAULT_ADDRESS, Requests
from .queries import Queries
from .records import Ending, Event, Player, Role, Statistics

ROLES = _c.names_of("tl_client_role")
THINGS = _c.names_of("tl_client_thing")
Thing = Literal["body", "instance", "joint"]


def _choose(names: dict[int, str], name: str, kind: str) -> int:
    for value, each in names.items():
        if each == name:
            return value
    raise _c.not_found(kind, name, names.values())


def _read_player(handle: Any, player: Any) -> Player:
    properties = _c.from_json(lib.tl_client_player_property(handle, player.id, NULL)) or {}
    return _c.record(Player, player, role=ROLES[player.role], properties=properties)


def _ignore(_: object) -> None:
    pass


class Client(Requests, Queries):
    """Connects, takes a seat, and waits for the whole world.

    Controls and edits return at once, and act in the next step. If the server refuses one, the `step` that learns of
    it raises `Refused`. A client belongs to one thread at a time.

    `token` is for a server with a key, and its name and seat take the place of those given here. A `visitor` takes no
    seat. `world_events` subscribes to contacts and the like. `timeout` bounds each later wait, in seconds.
    """

    def __init__(self, address: str = DEFAULT_ADDRESS, *, name: str | None = None, room: str | None = None,
                 seat: str | None = None, token: str | None = None, role: Role | None = None, visitor: bool = False,
                 world_events: bool = False, connect_timeout: float = 8, timeout: float | None = None) -> None:
        pool = _c.Pool()
        texts = {"name": name, "room": room, "seat": seat, "token": token}
        options = pool.new("tl_client_options *", {
            **{key: pool.text(value, key) for key, value in texts.items()},
            "role": 0 if role is None else _choose(ROLES, role, "role"),
            "visitor": bool(visitor),
            "look_up": True,
            "world_events": bool(world_events),
            "connect_timeout": _c.positive(connect_timeout, "connect_timeout"),
        })
        self._link = Link(address, options, timeout)
        self._world: tuple[int, World | None] = (0, None)
        with self._link as handle:
            self.rate: float = lib.tl_client_rate(handle)  # Ticks a second.
            self.lockstep: bool = lib.tl_client_is_lockstep(handle)
            self.room_name = _c.string(lib.tl_client_room_name(handle))

    # Time

    @property
    def tick(self) -> int:
        with self._link as handle:
            return int(lib.tl_client_tick(handle))

    @property
    def time(self) -> float:
        """The seconds that the world has run."""
        with self._link as handle:
            return float(lib.tl_client_time(handle))

    @property
    def paused(self) -> bool:
        with self._link as handle:
            return bool(lib.tl_client_paused(handle))

    @property
    def ending(self) -> Ending | None:
        """How the room ended, with its result. None while it goes on."""
        return self._link.end.ending if isinstance(self._link.end, RoomEnded) else None

    def step(self, ticks: int = 1) -> None:
        """Lets `ticks` pass. In lockstep it asks for exactly those. In real time it waits for at least as many, and
        goes on to the newest snapshot. It returns early if the room starts over."""
        link = self._link
        ticks = _c.whole(ticks, "ticks", 1)
        if self.lockstep:
            link.ask(_ignore, lib.tl_client_step, ticks)
        else:
            with link:
                goal, resets = self.tick + ticks, link.resets
                link.wait(lambda: link.resets != resets or self.tick >= goal)
        if not link.ready:
            link.wait(lambda: link.ready)
        link.raise_refusal()

    def ticks(self, count: int | None = None, *, seconds: float | None = None, every: int = 1) -> Iterator[int]:
        """Yields the tick, and then steps by `every`. It stops when `count` ticks or `seconds` of the room's time have
        passed, or the room has ended. A room whose rules failed raises `RoomEnded`."""
        if count is not None and seconds is not None:
            raise BadInput("give count or seconds, not both")
        if seconds is not None:
            count = round(min(_c.positive(seconds, "seconds") * self.rate, 1 << 62))
        return self._loop(math.inf if count is None else _c.whole(count, "count", bits=63), _c.whole(every, "every", 1))

    def _loop(self, left: float, every: int) -> Iterator[int]:
        tick = self.tick
        while left > 0:
            yield tick
            try:
                self.step(int(min(every, left)))
            except RoomEnded as end:
                if end.ending and end.ending.cause == "failed":
                    raise
                return
            before, tick = tick, self.tick
            left -= max(tick - before, 1)

    def settle(self) -> None:
        """Steps until every command so far has acted, and the bodies show it. In lockstep that takes one step."""
        link = self._link
        while link.settled[0] < link.commanded or self.tick < link.settled[1]:
            self.step()
        link.raise_refusal()

    def reset(self, seed: int | None = None) -> None:
        """Starts the room over, and waits for its new world. It needs an operator."""
        link, resets = self._link, self._link.resets
        self.reset_room(seed=seed)
        link.wait(lambda: link.resets != resets and link.ready)

    # The world

    def body(self, name_or_id: str | int) -> Body:
        return Body(self._link, name_or_id)

    def bodies(self) -> list[Body]:
        with self._link:
            return [Body(self._link, each) for each in self.world().ids.tolist()]

    def own_bodies(self) -> list[Body]:
        """Those that came with the seat, or that this player was given."""
        with self._link as handle:
            player = lib.tl_client_self(handle)
            return [Body(self._link, each) for each in _c.items(player.bodies, player.body_count)]

    def world(self) -> World:
        """All bodies, as NumPy arrays."""
        with self._link:
            resets, before = self._world
            world = read_world(self._link, before if resets == self._link.resets else None)
            self._world = self._link.resets, world
        return world

    def events(self) -> list[Event]:
        """What has happened since the last call, oldest first. It can still be read once the room has ended."""
        return self._link.take_events()

    @property
    def properties(self) -> dict[str, Any]:
        """The room's."""
        with self._link as handle:
            return _c.from_json(lib.tl_client_room_property(handle, NULL)) or {}

    @property
    def player(self) -> Player:
        """This client's."""
        with self._link as handle:
            return _read_player(handle, lib.tl_client_self(handle))

    def players(self) -> list[Player]:
        players: list[Player] = []
        player = ffi.new("tl_client_player *")
        with self._link as handle:
            while lib.tl_client_player_at(handle, len(players), player):
                players.append(_read_player(handle, player))
        return players

    def statistics(self) -> Statistics:
        statistics = ffi.new("tl_client_statistics *")
        with self._link as handle:
            lib.tl_client_get_statistics(handle, statistics)
        return _c.record(Statistics, statistics)

    def set_interest(self, *, radius: float = 0, center: ArrayLike = (0, 0, 0), follow: bool = False,
                     budget: float = 0) -> None:
        """Asks only for the bodies within `radius` of `center`, or with `follow` of those that this player holds, and
        for at most `budget` bytes a second. 0 sets no bound."""
        interest = ffi.new("tl_client_interest *", {
            "radius": _c.number(radius, "radius"), "center": _c.vector(center, "center"), "follow": bool(follow),
            "budget": _c.number(budget, "budget")})
        with self._link as handle:
            if not lib.tl_client_set_interest(handle, interest):
                raise BadInput(_c.string(lib.tl_client_error(handle)))

    # A player's commands

    def send(self, name: str, data: object = None) -> None:
        """Sends a message to the rules. Data is anything that JSON can hold."""
        self._link.command(lib.tl_client_send, _c.text(name, "name"), _data(data))

    def release(self) -> None:
        """Lets go of all bodies. Their throttles and gimbals return to the scene's values, and running forces end."""
        self._link.command(lib.tl_client_release)

    # An operator's commands

    def spawn(self, description: str | Mapping[str, Any], kind: Thing = "body") -> None:
        """Adds an item of a scene's `bodies`, `instances` or `joints`, given as a dict or as YAML."""
        self._link.command(lib.tl_client_spawn, _choose(THINGS, kind, "kind"), _c.description(description, kind))

    def remove(self, name: str, kind: Thing = "body") -> None:
        self._link.command(lib.tl_client_remove, _choose(THINGS, kind, "kind"), _c.text(name, "name"))

    def tell(self, name: str, data: object = None, *, player: str | None = None, group: str | None = None) -> None:
        """Tells a message to a player, to those who see a group, or else to all."""
        self._link.command(lib.tl_client_tell, _c.optional_text(player, "player"), _c.optional_text(group, "group"),
                           _c.text(name, "name"), _data(data))

    def set_property(self, name: str, value: object, *, player: str | None = None, body: str | None = None) -> None:
        """Of a player, of a body, or else of the room. None removes it."""
        self._link.command(lib.tl_client_set_property, _c.optional_text(player, "player"),
                           _c.optional_text(body, "body"), _c.text(name, "name"), _data(value))

    def give(self, body: str, player: str | None) -> None:
        """Makes a body a player's own, or with None nobody's."""
        self._link.command(lib.tl_client_give, _c.text(body, "body"), _c.optional_text(player, "player"))

    def show(self, player: str, groups: Iterable[str]) -> None:
        """Replaces the groups that a player sees, beside "default"."""
        pool = _c.Pool()
        names = pool.texts(groups, "groups")
        self._link.command(lib.tl_client_show, _c.text(player, "player"), names, len(names))

    def kick(self, player: str, reason: str = "") -> None:
        self._link.command(lib.tl_client_kick, _c.text(player, "player"), _c.text(reason, "reason"))

    def finish(self, result: object = None) -> None:
        """Ends the room after the next step."""
        self._link.command(lib.tl_client_finish, _data(result))


def _data(value: object) -> Any:
    return NULL if value is None else _c.to_json(value, "the data")


connect = Client
