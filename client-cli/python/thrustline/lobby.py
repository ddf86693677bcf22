"""An operator's requests about rooms. Each waits for the server's response."""

from types import TracebackType
from typing import Any, TypeVar

from . import _c
from ._c import NULL, Parameters, lib
from ._link import Link, read_ending
from .records import Room

DEFAULT_ADDRESS = "127.0.0.1:7777"
Self = TypeVar("Self", bound="Connection")


class Connection:
    """It is closed at the end of a `with` block."""

    _link: Link

    def close(self) -> None:
        """Leaves in good order, within two seconds. Commands that have not acted yet are dropped."""
        self._link.close()

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None,
                 trace: TracebackType | None) -> None:
        self.close()


def enter_lobby(address: str, token: str | None, timeout: float | None) -> Link:
    pool = _c.Pool()
    options = pool.new("tl_client_options *", {"lobby": True, "look_up": True, "token": pool.text(token, "token")})
    return Link(address, options, timeout)


def _read_rooms(event: Any) -> tuple[list[Room], int]:
    rooms = _c.items(event.response.rooms, event.response.room_count)
    return [_c.record(Room, room, ending=read_ending(room.ending)) for room in rooms], event.response.total


def _seed(pool: _c.Pool, seed: int | None) -> Any:
    return NULL if seed is None else pool.new("uint64_t *", _c.whole(seed, "seed", bits=64))


class Requests(Connection):
    """Where a `room` is None, it is the client's own. In the lobby that is the token's, or else "main"."""

    def _request(self, function: Any, *arguments: object) -> Room:
        return self._link.ask(_read_rooms, function, *arguments)[0][0]

    def create_room(self, scene: str | None = None, *, name: str | None = None, parameters: Parameters | None = None,
                    seed: int | None = None, lockstep: int = 0, step_timeout: float | None = None,
                    empty_for: float | None = None) -> Room:
        """With `lockstep` above 0, the room waits for that many players, and then steps when all have asked it to."""
        pool = _c.Pool()
        return self._request(lib.tl_client_create_room, pool.new("tl_client_room_options *", {
            "name": pool.text(name, "name"),
            "scene": pool.text(scene, "scene"),
            "seed": _seed(pool, seed),
            "lockstep": _c.whole(lockstep, "lockstep"),
            "step_timeout": 0 if step_timeout is None else _c.positive(step_timeout, "step_timeout"),
            "empty_for": NULL if empty_for is None else pool.new("double *", _c.number(empty_for, "empty_for")),
            **pool.overrides(parameters),
        }))

    def room(self, room: str | None = None) -> Room:
        """The open room of that name, or else the last that ended, with its result."""
        return self._request(lib.tl_client_ask_room, _c.optional_text(room, "room"))

    def pause_room(self, room: str | None = None) -> Room:
        return self._request(lib.tl_client_pause_room, _c.optional_text(room, "room"))

    def resume_room(self, room: str | None = None) -> Room:
        return self._request(lib.tl_client_resume_room, _c.optional_text(room, "room"))

    def reset_room(self, room: str | None = None, *, seed: int | None = None) -> Room:
        """Loads its scene again. Without a seed, it keeps the one that it had."""
        pool = _c.Pool()
        return self._request(lib.tl_client_reset_room, _c.optional_text(room, "room"), _seed(pool, seed))

    def seek_room(self, tick: int, room: str | None = None) -> Room:
        """Like the next, for a room that plays a recording. Its clients see this as a reset."""
        return self._request(lib.tl_client_seek_room, _c.optional_text(room, "room"), _c.whole(tick, "tick", bits=64))

    def set_room_speed(self, speed: float, room: str | None = None) -> Room:
        return self._request(lib.tl_client_set_room_speed, _c.optional_text(room, "room"), _c.number(speed, "speed"))

    def close_room(self, room: str | None = None) -> Room:
        return self._request(lib.tl_client_close_room, _c.optional_text(room, "room"))

    def rooms(self, *, ended: bool = False) -> list[Room]:
        """The open rooms, or those that have ended, newest first."""
        rooms: list[Room] = []
        while True:
            page, total = self._link.ask(_read_rooms, lib.tl_client_list_rooms, bool(ended), len(rooms))
            rooms += page
            if not page or len(rooms) >= total:
                return rooms

    def scenes(self) -> list[str]:
        def read(event: Any) -> list[str]:
            return [_c.string(name) for name in _c.items(event.response.scenes, event.response.scene_count)]

        return self._link.ask(read, lib.tl_client_list_scenes)


class Lobby(Requests):
    """A connection that enters no room."""

    def __init__(self, address: str = DEFAULT_ADDRESS, *, token: str | None = None,
                 timeout: float | None = None) -> None:
        self._link = enter_lobby(address, token, timeout)
