"""One body, to read and to drive, and all of them as arrays."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _c
from ._c import Array, ffi, lib
from ._link import Link
from .errors import BadInput, NotFound
from .queries import read_inspection
from .records import Inspection, Shape

MOTIONS = _c.names_of("tl_client_motion")
SHAPES = _c.names_of("tl_client_shape_kind")

_FORMATS = {"id": "u4", "tick": "u8", "position": "3f8", "rotation": "4f8", "velocity": "3f8",
            "angular_velocity": "3f8", "asleep": "?", "frozen": "?"}
_ROW = np.dtype({"names": list(_FORMATS), "formats": list(_FORMATS.values()), "itemsize": ffi.sizeof("tl_client_body"),
                 "offsets": [ffi.offsetof("tl_client_body", name) for name in _FORMATS]})


@dataclass(frozen=True)
class World:
    """A copy of one tick, with a row for each body in the order of their ids."""

    tick: int
    names: tuple[str, ...]
    ids: NDArray[np.uint32]
    positions: Array  # (n, 3)
    rotations: Array  # (n, 4)
    velocities: Array  # (n, 3)
    angular_velocities: Array  # (n, 3)
    asleep: NDArray[np.bool_]
    frozen: NDArray[np.bool_]
    ticks: NDArray[np.uint64]  # When each row was true, which under a budget may be before `tick`.

    def __len__(self) -> int:
        return len(self.names)

    def index(self, name: str) -> int:
        """The row of a body."""
        if not name or name not in self.names:
            raise _c.not_found("body", name, self.names)
        return self.names.index(name)


def read_world(link: Link, before: World | None = None) -> World:
    """`before` is an earlier world of the same run. While the bodies are the same, it saves decoding their names."""
    with link as handle:
        count = lib.tl_client_body_count(handle)
        bodies = ffi.new("tl_client_body[]", count)
        lib.tl_client_bodies(handle, bodies, count)
        rows = np.frombuffer(ffi.buffer(bodies), _ROW)
        if before is not None and np.array_equal(before.ids, rows["id"]):
            names = before.names
        else:
            names = tuple(_c.string(body.name) for body in bodies)
        columns = "id", "position", "rotation", "velocity", "angular_velocity", "asleep", "frozen", "tick"
        return World(lib.tl_client_tick(handle), names, *(rows[column].copy() for column in columns))


def _rotate(rotation: Array, vector: Array) -> Array:
    x, y, z, w = rotation.tolist()
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    result: Array = vector + 2 * cross @ (w * vector + cross @ vector)
    return result


class Body:
    """A live view, from `Client.body`. One that has a name follows it through resets and respawns.

    The controls take hold of the body, which no other player can then drive. They act in the next step.
    """

    def __init__(self, link: Link, key: str | int) -> None:
        self._link = link
        self._struct = ffi.new("tl_client_body *")
        row = np.frombuffer(ffi.buffer(self._struct), _ROW)
        self._views: dict[str, Array] = {name: row[name][0] for name in _FORMATS}
        self._thrusters: dict[str, Any] = {}
        self._version = -1
        self._key = key
        self._name = _c.text(key, "a body's name") if isinstance(key, str) else b""
        if not isinstance(key, str):
            self._struct.id = _c.whole(key, "a body's id")
        with link:
            self._name = ffi.string(self._read().name)
        self.name = self._name.decode(errors="replace")

    def __repr__(self) -> str:
        return f"<Body {self.name or self._struct.id!r}>"

    def _read(self) -> Any:
        if self._version != self._link.version:
            with self._link as handle:
                if not self._find(handle):
                    raise _c.not_found("body", self._key, read_world(self._link).names)
                self._version = self._link.version
        return self._struct

    def _find(self, handle: Any) -> bool:
        struct, name = self._struct, self._name
        if lib.tl_client_body_by_id(handle, struct.id, struct) and (not name or ffi.string(struct.name) == name):
            return True
        return bool(name and lib.tl_client_body_by_name(handle, name, struct))

    def _copy(self, field: str) -> Array:
        self._read()
        return self._views[field].copy()

    def _named(self) -> bytes:
        if not self._name:
            raise BadInput(f"body {self._struct.id} has no name, so it can only be read or removed")
        return self._name

    # Its state

    @property
    def exists(self) -> bool:
        """False once it is removed or out of sight. Reading it then raises `NotFound`."""
        try:
            return bool(self._read())
        except NotFound:
            return False

    @property
    def id(self) -> int:
        return int(self._read().id)

    @property
    def motion(self) -> str:
        """One of "dynamic", "static" and "kinematic"."""
        return MOTIONS[self._read().motion]

    @property
    def position(self) -> Array:
        return self._copy("position")

    @property
    def rotation(self) -> Array:
        """A quaternion: x, y, z, w."""
        return self._copy("rotation")

    @property
    def velocity(self) -> Array:
        """Of the center of mass."""
        return self._copy("velocity")

    @property
    def angular_velocity(self) -> Array:
        return self._copy("angular_velocity")

    @property
    def asleep(self) -> bool:
        return bool(self._read().asleep)

    @property
    def frozen(self) -> bool:
        """It has left the world's bounds."""
        return bool(self._read().frozen)

    @property
    def thrusters(self) -> list[str]:
        with self._link as handle:
            body = self._read()
            return [_c.string(lib.tl_client_thruster_name(handle, body.id, i)) for i in range(body.thruster_count)]

    @property
    def shapes(self) -> list[Shape]:
        shapes: list[Shape] = []
        shape = ffi.new("tl_client_shape *")
        with self._link as handle:
            while lib.tl_client_body_shape(handle, self.id, len(shapes), shape):
                shapes.append(_c.record(Shape, shape, kind=SHAPES[shape.kind]))
        return shapes

    @property
    def properties(self) -> dict[str, Any]:
        with self._link as handle:
            return _c.from_json(lib.tl_client_body_property(handle, self.id, _c.NULL)) or {}

    def to_world(self, direction: ArrayLike) -> Array:
        """Turns a direction from the body's frame into the world's."""
        return _rotate(self.rotation, _c.array(direction, (3,), "direction"))

    def to_local(self, direction: ArrayLike) -> Array:
        """Turns a direction from the world's frame into the body's."""
        return _rotate(self.rotation * [-1, -1, -1, 1], _c.array(direction, (3,), "direction"))

    def inspect(self) -> Inspection:
        """Asks the server for its fuel, what its rays see, and its mechanism or ride."""
        return self._link.ask(read_inspection, lib.tl_client_inspect, self._named())

    # Controls

    def _thruster(self, name: str) -> Any:
        if name not in self._thrusters:
            self._thrusters[name] = ffi.new("char[]", _c.text(name, "a thruster's name"))
        return self._thrusters[name]

    def _set_each(self, function: Any, entries: list[Any], ticks: int | None) -> None:
        if not entries:
            raise BadInput(f"name at least one thruster of {self.name}: {', '.join(self.thrusters) or 'it has none'}")
        self._link.command(function, self._named(), entries, len(entries),
                           0 if ticks is None else _c.whole(ticks, "ticks", 1))

    def throttle(self, values: Mapping[str, float] | None = None, /, *, ticks: int | None = None,
                 **named: float) -> None:
        """As in `throttle(left=0.5, right=1)`. They stay, or after `ticks` steps return to the scene's values."""
        entries = [(self._thruster(name), _c.number(value, name)) for name, value in _merge(values, named).items()]
        self._set_each(lib.tl_client_set_throttles, entries, ticks)

    def gimbal(self, directions: Mapping[str, ArrayLike] | None = None, /, *, ticks: int | None = None,
               **named: ArrayLike) -> None:
        """Swings thrusters, as in `gimbal(main=(0.1, 1, 0))`. That is the force's direction in the body's frame."""
        entries = [(self._thruster(name), _c.vector(value, name)) for name, value in _merge(directions, named).items()]
        self._set_each(lib.tl_client_set_gimbals, entries, ticks)

    def force(self, force: ArrayLike, *, local: bool = False, at: ArrayLike | None = None,
              at_local: ArrayLike | None = None, ticks: int = 1) -> None:
        """A force in the world's frame, or a `local` one that turns with the body. It acts `at` a point of the world,
        `at_local` one of the body, or else at the center of mass."""
        self._link.command(lib.tl_client_add_force, self._named(), _push(force, "force", local, at, at_local),
                           _c.whole(ticks, "ticks", 1))

    def impulse(self, impulse: ArrayLike, *, local: bool = False, at: ArrayLike | None = None,
                at_local: ArrayLike | None = None) -> None:
        """Like `force`, in N s and at once."""
        self._link.command(lib.tl_client_apply_impulse, self._named(), _push(impulse, "impulse", local, at, at_local))

    def take(self) -> None:
        """Holds it without acting on it."""
        self._link.command(lib.tl_client_take, self._named())

    # An operator's edits

    def set(self, **keys: object) -> None:
        """Changes keys of a scene's body, as in `set(position=(0, 5, 0), fuel=200)`."""
        self._link.command(lib.tl_client_set, self._named(), _c.to_json(keys, ", ".join(keys)))

    def remove(self) -> None:
        self._link.command(lib.tl_client_remove_by_id, self.id)


def _merge(values: Mapping[str, Any] | None, named: dict[str, Any]) -> dict[str, Any]:
    if values is None:
        return named
    if not isinstance(values, Mapping):
        raise BadInput(f"give each thruster by its name, as in main=..., and not {values!r}")
    return {**values, **named}


def _push(vector: ArrayLike, what: str, local: bool, at: ArrayLike | None, at_local: ArrayLike | None) -> Any:
    if at is not None and at_local is not None:
        raise BadInput("give at or at_local, not both")
    push = ffi.new("tl_client_push *", {"vector": _c.vector(vector, what), "local": bool(local)})
    if at is not None:
        push.has_point, push.point = True, _c.vector(at, "at")
    if at_local is not None:
        push.has_point, push.local_point, push.point = True, True, _c.vector(at_local, "at_local")
    return push
