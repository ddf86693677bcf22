"""What can go wrong. Every exception of this package is an `Error`, and its text names the cause."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .records import Ending


class Error(Exception):
    pass


class BadInput(Error, ValueError):
    """A call was wrong in a way that shows without asking the server. Nothing was sent."""


class NotFound(BadInput, LookupError):
    """Nothing has that name or id."""


class Refused(Error):
    """The server refused a call, which changed nothing. `key` is the one at fault, such as "spawn.body.mass"."""

    def __init__(self, text: str, key: str = "") -> None:
        super().__init__(text)
        self.key = key


class Disconnected(Error, ConnectionError):
    """The connection is over, or never began. `cause` is the server's, such as "kicked" or "full", or else None."""

    def __init__(self, text: str, cause: str | None = None) -> None:
        super().__init__(text)
        self.cause = cause


class RoomEnded(Disconnected):
    """The room has ended, as `ending` says."""

    def __init__(self, text: str, ending: Ending | None = None) -> None:
        super().__init__(text, "room_ended")
        self.ending = ending


class Timeout(Error, TimeoutError):
    """A wait outlasted the connection's `timeout`. The connection goes on."""


class ServerError(Error):
    """The server program could not do what it was started for."""


class NoPath(Error):
    """No free flight reaches the target in the given time."""
