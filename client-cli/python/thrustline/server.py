"""The server program that comes with this package: a private server, and keys and tokens."""

import contextlib
import os
import signal
import subprocess
import tempfile
import weakref
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

from . import _c
from ._c import Parameters
from .client import Client
from .errors import BadInput, ServerError
from .lobby import Lobby
from .records import Role

Scene: TypeAlias = str | os.PathLike[str] | Mapping[str, Any]

PROGRAM = _c.NATIVE / "bin/thrustlined"
SCENES = _c.NATIVE / "share/thrustline/scenes"
STOP_PATIENCE = 5  # s

# A shell stands between the script and the server. Its input ends when the script does, even by SIGKILL, and it then
# ends its own process group, which holds only the two. Unlike a parent-death signal, this outlives the calling thread.
_GUARD = """folder=$1; shift; "$@" </dev/null & exec >&-; read -r _; trap '' TERM; kill 0; wait; rm -r "$folder" """


def _word(value: str | os.PathLike[str], what: str) -> str:
    word = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(word, str) or "\0" in word:
        raise BadInput(f"{what} must be a string or a path, without NUL, not {value!r}")
    try:
        os.fsencode(word)
    except UnicodeEncodeError:
        raise BadInput(f"{what} is not valid Unicode: {value!r}") from None
    return word


def _text(value: str, what: str) -> str:
    """The program takes names as UTF-8, but Python encodes its arguments by the locale, as it must for a path."""
    return os.fsdecode(_c.text(value, what))


def _options(**values: Any) -> list[str]:
    return [word for name, value in values.items() if value is not None
            for word in ("--" + name.replace("_", "-"), (_word if name in ("key", "record") else _text)(value, name))]


def _environment() -> dict[str, str]:
    """The program also takes options from variables, and those are meant for some other server."""
    return {name: value for name, value in os.environ.items() if not name.startswith("THRUSTLINE")}


def _stop(guard: "subprocess.Popen[bytes]", owner: int) -> None:
    if os.getpid() != owner:
        return
    try:
        guard.communicate(b"\n", STOP_PATIENCE)
    except subprocess.TimeoutExpired:
        os.killpg(guard.pid, signal.SIGKILL)
        guard.communicate()


class Server:
    """Starts a server on a free loopback port. It ends with its `with` block, with `close`, or with this process.

    `scene` is the name of a shipped scene, a scene file, a folder of them, or a dict with a scene's keys. With
    `lockstep` above 0, the room waits for that many players, and then steps when all have asked it to, or
    `step_timeout` seconds after the first has. `key` is a key file, and clients then need tokens. `record` is a file
    for `thrustlined replay`.
    """

    def __init__(self, scene: Scene, *, lockstep: int = 0, step_timeout: float | None = None,
                 parameters: Parameters | None = None, seed: int | None = None, threads: int = 1,
                 key: str | os.PathLike[str] | None = None, record: str | os.PathLike[str] | None = None) -> None:
        words = _options(
            listen="127.0.0.1:0", key=key, record=record, threads=str(_c.whole(threads, "threads", 1)),
            lockstep=str(int(lockstep)) if _c.whole(lockstep, "lockstep") else None,
            step_timeout=None if step_timeout is None else f"{_c.positive(step_timeout, 'step_timeout'):f}s",
            seed=None if seed is None else str(_c.whole(seed, "seed", bits=64)))
        for name, value in _c.parameter_texts(parameters):
            words += _options(set=f"{name}={value}")
        self.address = ""  # HOST:PORT
        guard = self._start(_c.to_json(scene, "the scene") if isinstance(scene, Mapping) else _word(scene, "scene"),
                            words)
        self._finalizer = weakref.finalize(self, _stop, guard, os.getpid())
        self.process_group = guard.pid
        try:
            assert guard.stdout
            greeting = guard.stdout.readline().decode()
            if not greeting.startswith("listening on "):
                raise ServerError(self.log.strip() or "the server ended as it started")
            self.address = greeting.split()[-1]
        except BaseException:
            self.close()
            raise

    def _start(self, scene: str | bytes, words: list[str]) -> "subprocess.Popen[bytes]":
        folder = Path(tempfile.mkdtemp(prefix="thrustline-"))
        if isinstance(scene, bytes):
            (folder / "scene.json").write_bytes(scene)
            scene = str(folder / "scene.json")
        self._log = folder / "log"
        with self._log.open("wb") as log:
            # In a session of its own, Ctrl-C reaches only the script, which may want to go on.
            return subprocess.Popen(["/bin/sh", "-c", _GUARD, "sh", folder, PROGRAM, "serve", *words, "--", scene],
                                    stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, env=_environment(),
                                    start_new_session=True)

    @property
    def log(self) -> str:
        """What the server and its rules have printed. Empty once it is closed."""
        with contextlib.suppress(FileNotFoundError):
            return self._log.read_text(errors="replace")
        return ""

    def connect(self, **options: Any) -> Client:
        """A `Client` with these options. The server lives at least as long, unless it is closed."""
        client = Client(self.address, **options)
        weakref.finalize(client._link, _hold, self)
        return client

    def lobby(self, **options: Any) -> Lobby:
        lobby = Lobby(self.address, **options)
        weakref.finalize(lobby._link, _hold, self)
        return lobby

    def close(self) -> None:
        self._finalizer()

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _hold(_: Server) -> None:
    """A finalizer keeps its arguments alive."""


serve = Server


def _run(*words: str) -> str:
    done = subprocess.run([PROGRAM, *words], stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace",
                          env=_environment())
    if done.returncode != 0:
        raise ServerError(done.stderr.partition("\n")[0])
    return done.stdout.strip()


def make_key(path: str | os.PathLike[str]) -> None:
    """Writes a random key to a new file that only its owner can read."""
    _run("keygen", "--", _word(path, "path"))


def make_token(key: str | os.PathLike[str], player: str, *, room: str | None = None, role: Role | None = None,
               seat: str | None = None, claims: Mapping[str, Any] | None = None, seconds: float = 60) -> str:
    """Signs a token with the key in a file. By default it is a player's, for the room "main"."""
    return _run("token", "--for", f"{_c.positive(seconds, 'seconds'):f}s", *_options(
        key=key, player=player, room=room, role=role, seat=seat,
        claims=None if claims is None else _c.to_json(claims, "claims").decode()))
