"""Many rooms of one scene that step together, with numbers in and numbers out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _c
from ._c import NULL, Array, Parameters, ffi, lib
from ._link import read_ending
from .errors import BadInput
from .lobby import DEFAULT_ADDRESS, Connection, enter_lobby
from .records import Ending


@dataclass(frozen=True)
class Control:
    """What one number of an action does. It is a `thruster`'s throttle, or it scales a `force` in the world's frame
    from -1 to 1, or with no body it sends a `message` to the rules when it is above 0.5."""

    body: str | None = None
    thruster: str | None = None
    force: ArrayLike | None = None
    message: str | None = None


@dataclass(frozen=True)
class Reset:
    """Starts a room over. The parameters hold for that run alone, and make the reset slower."""

    room: int
    seed: int
    parameters: Parameters | None = None


def _read_control(control: Any) -> Control:
    force = tuple(control.force)
    return Control(_c.string(control.body) or None, _c.string(control.thruster) or None, force if any(force) else None,
                   _c.string(control.message) or None)


class Batch(Connection):
    """Opens `rooms` rooms on a server, as an operator. Each has one player, "agent", and room n has `seed` plus n.

    `values` has a row for each room and the named `columns`: the mechanisms' coordinates and rates, 13 numbers for each
    of `bodies`, and the `properties`. By default the bodies are the other named ones that are not static. The
    `controls` are by default the thrusters of the agent's bodies, or else of all, or else forces on the first body.
    """

    values: Array
    endings: dict[int, Ending]  # Of the rooms that have ended. They stand still until a reset, which can fail too.

    def __init__(self, address: str = DEFAULT_ADDRESS, scene: str | None = None, *, rooms: int = 1, seed: int = 0,
                 parameters: Parameters | None = None, seat: str | None = None, controls: Iterable[Control] = (),
                 bodies: Iterable[str] = (), properties: Iterable[str] = (), token: str | None = None,
                 timeout: float | None = None) -> None:
        pool = _c.Pool()
        wanted = pool.new("tl_client_control[]", [{
            "body": pool.text(each.body, "body"), "thruster": pool.text(each.thruster, "thruster"),
            "force": _c.vector((0, 0, 0) if each.force is None else each.force, "force"),
            "message": pool.text(each.message, "message")} for each in controls])
        body_names, property_names = pool.texts(bodies, "bodies"), pool.texts(properties, "properties")
        options = pool.new("tl_client_batch_options *", {
            "scene": pool.text(scene, "scene"), "rooms": _c.whole(rooms, "rooms", 1),
            "seed": _c.whole(seed, "seed", bits=64), "seat": pool.text(seat, "seat"), **pool.overrides(parameters),
            "controls": wanted, "control_count": len(wanted), "bodies": body_names, "body_count": len(body_names),
            "properties": property_names, "property_count": len(property_names)})
        self._link = enter_lobby(address, token, timeout)
        try:
            self._link.ask(self._read_layout, lib.tl_client_open_batch, options)
        except BaseException:
            self.close()
            raise

    def _read_layout(self, event: Any) -> None:
        batch = event.batch
        controls = _c.items(batch.controls, batch.control_count)
        self.rooms: int = batch.room_count
        self.rate: float = batch.rate
        self.columns = tuple(_c.string(name) for name in _c.items(batch.columns, batch.column_count))
        self.controls = tuple(_read_control(control) for control in controls)
        self.least: Array = np.array([control.least for control in controls])  # Of each control. The most is 1.
        self._read_state(event)

    def _read_state(self, event: Any) -> None:
        batch = event.batch
        self.values = _c.copy_array(batch.values, np.float64, self.rooms, len(self.columns))
        self.endings = {}
        if batch.ended_count:
            addresses = _c.copy_array(batch.endings, np.uintp, self.rooms)
            for room in np.flatnonzero(addresses).tolist():
                if ending := read_ending(batch.endings[room]):
                    self.endings[room] = ending

    def step(self, actions: ArrayLike, ticks: int = 1, resets: Sequence[Reset] = ()) -> Array:
        """Holds the actions for `ticks` steps, and gives the new `values`. There is a row of actions for each room, and
        each number is clipped to its control's range. The rooms that are reset take no step."""
        numbers = _c.array(actions, (self.rooms, len(self.controls)), "actions")
        numbers = np.minimum(np.maximum(numbers, self.least), 1.0)
        return self._call(ffi.from_buffer("double[]", numbers), numbers.size, _c.whole(ticks, "ticks", 1), resets)

    def reset(self, resets: Sequence[Reset]) -> Array:
        """Starts some rooms over, while the others stand still."""
        return self._call(NULL, 0, 0, resets)

    def _call(self, actions: Any, count: int, ticks: int, resets: Sequence[Reset]) -> Array:
        listed = NULL
        if resets:
            pool = _c.Pool()
            listed = pool.new("tl_client_batch_reset[]", [self._describe(pool, reset) for reset in resets])
        self._link.ask(self._read_state, lib.tl_client_step_batch, actions, count, ticks, listed, len(resets))
        return self.values

    def _describe(self, pool: _c.Pool, reset: Reset) -> dict[str, Any]:
        if _c.whole(reset.room, "room") >= self.rooms:
            raise BadInput(f"there is no room {reset.room}: they count from 0 to {self.rooms - 1}")
        return {"room": reset.room, "seed": _c.whole(reset.seed, "seed", bits=64), **pool.overrides(reset.parameters)}
