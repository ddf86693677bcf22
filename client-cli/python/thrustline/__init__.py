"""Bots, tests and training for the Thrustline physics server.

    with thrustline.serve("helicopter", lockstep=1) as server, server.connect() as client:
        heli = client.body("heli")
        for tick in client.ticks(seconds=3):
            heli.throttle(left=0.9, right=1)
        print(heli.position)
"""

from . import _c
from .batch import Batch, Control, Reset
from .bodies import Body, World
from .client import Client, connect
from .errors import BadInput, Disconnected, Error, NoPath, NotFound, Refused, RoomEnded, ServerError, Timeout
from .lobby import Lobby
from .queries import Filter
from .records import (Coordinate, Ending, Event, Flight, Geometry, Hit, Inspection, Mechanism, Player, Reading, Ride,
                      Room, Shape, Statistics)
from .server import SCENES, Server, make_key, make_token, serve
from .tasks import CART_POLE, Episodes, Observations, Task

__version__ = _c.string(_c.lib.tl_client_version())

__all__ = [
    "BadInput", "Batch", "Body", "CART_POLE", "Client", "Control", "Coordinate", "Disconnected", "Ending", "Episodes",
    "Error", "Event", "Filter", "Flight", "Geometry", "Hit", "Inspection", "Lobby", "Mechanism", "NoPath", "NotFound",
    "Observations", "Player", "Reading", "Refused", "Reset", "Ride", "Room", "RoomEnded", "SCENES", "Server",
    "ServerError", "Shape", "Statistics", "Task", "Timeout", "World", "connect", "make_key", "make_token", "serve",
]
