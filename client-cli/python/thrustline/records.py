"""What the server tells, as plain values that stay as they are. Units are SI, and a rotation is x, y, z, w."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._c import Array

Role: TypeAlias = Literal["spectator", "player", "operator"]


@dataclass(frozen=True)
class Ending:
    cause: str  # "finished", "closed", "empty" or "failed".
    tick: int
    result: Any
    reason: str


@dataclass(frozen=True)
class Event:
    """`kind` is a world event's, such as "contact_begin", or else "message", "property", "player_changed", "spawned",
    "paused", "resumed", "reset", "released" or "events_lost". What does not belong to it is empty or 0."""

    kind: str
    tick: int = 0
    name: str = ""  # Of a message or a property.
    data: Any = None
    a: str = ""  # The bodies that it befell.
    b: str = ""
    a_id: int = 0
    b_id: int = 0
    impulse: float = 0
    joint: str = ""
    mechanism: str = ""
    player: str = ""
    player_id: int = 0
    reason: str = ""
    first_id: int = 0  # A spawn made `count` bodies, whose ids rise from this.
    count: int = 0


@dataclass(frozen=True)
class Player:
    id: int
    name: str
    role: Role
    seat: str  # Empty if it has none.
    away: bool
    properties: dict[str, Any]


@dataclass(frozen=True)
class Room:
    name: str
    scene: str
    rate: float
    tick: int
    late_ticks: int
    seed: int
    paused: bool
    lockstep: bool
    clients: int
    seats: int
    seated: int
    ending: Ending | None
    speed: float  # 0 unless it plays a recording, which has the ticks below.
    first_tick: int
    last_tick: int


@dataclass(frozen=True)
class Statistics:
    round_trip: float
    loss_in: float  # The share of recent datagrams that were lost, from 0 to 1.
    loss_out: float
    bytes_in: int
    bytes_out: int
    byte_rate_in: float
    byte_rate_out: float
    snapshot_age: float


@dataclass(frozen=True)
class Shape:
    kind: str  # "box", "sphere", "capsule", "hull", "mesh" or "heightfield".
    position: Array
    rotation: Array
    sensor: bool
    size: Array
    radius: float
    length: float
    geometry: int  # For `Client.geometry`, or 0.


@dataclass(frozen=True)
class Geometry:
    points: NDArray[np.float32]  # (n, 3), of a mesh or a hull.
    triangles: NDArray[np.uint32]  # (n, 3)
    heights: NDArray[np.float32]  # (rows, columns)
    spacing: float


@dataclass(frozen=True)
class Hit:
    body: str
    id: int
    shape: int
    distance: float
    point: Array
    normal: Array


@dataclass(frozen=True)
class Reading:
    distance: float  # The ray's length if it hits nothing.
    body: str
    id: int  # 0 if it hits nothing.


@dataclass(frozen=True)
class Coordinate:
    value: float
    rate: float
    momentum: float


@dataclass(frozen=True)
class Mechanism:
    name: str
    coordinates: dict[str, Coordinate]
    constraint_forces: dict[str, Array]  # By body.
    multipliers: dict[str, float]  # By constraint.
    frozen: bool


@dataclass(frozen=True)
class Ride:
    on_ground: bool
    heading: float
    ground_force: Array


@dataclass(frozen=True)
class Inspection:
    fuel: float | None
    rays: dict[str, Reading]
    mechanism: Mechanism | None  # The one that places the body.
    ride: Ride | None  # On a landscape.


@dataclass(frozen=True)
class Flight:
    velocity: Array  # To leave with.
    path: Array  # (n, 3), at even times about a tick apart.
    action: float
