"""One connection: it owns the C client, reads its events, and does all the waiting."""

import functools
import math
import os
import threading
import time
import weakref
from collections import deque
from collections.abc import Callable
from typing import Any, TypeVar

from . import _c
from ._c import ffi, lib
from .errors import BadInput, Disconnected, Error, Refused, RoomEnded, Timeout
from .records import Ending, Event

T = TypeVar("T")

KINDS = _c.names_of("tl_client_event_kind")
CAUSES = _c.names_of("tl_client_cause")
ONE_AT_A_TIME = (lib.tl_client_step, lib.tl_client_step_batch)
MAX_EVENTS = 100_000  # Unread ones. Beyond that, the oldest are lost.
IDLE_AFTER = 0.25  # s without a poll, after which the keeper takes over.
KEEPER_PERIOD = 0.05
# s. A step in lockstep is over sooner than a sleeping thread wakes, if the server has a core of its own.
EAGER_FOR = 200e-6 if len(os.sched_getaffinity(0)) > 1 else 0


def read_ending(ending: Any) -> Ending | None:
    return _c.record(Ending, ending, result=_c.from_json(ending.result)) if ending else None


def _keep_alive(reference: "weakref.ref[Link]") -> None:
    """A server drops a silent client, and a script may be silent for long: at a prompt, or while it trains a model."""
    while (link := reference()) and link.tend():
        del link
        time.sleep(KEEPER_PERIOD)


class Link:
    """`with link as handle` gives the C client. Its pointers hold until that block ends or polls."""

    def __init__(self, address: str, options: Any, timeout: float | None) -> None:
        self.timeout = math.inf if timeout is None else _c.positive(timeout, "timeout")
        self.ready = False  # It is in the lobby, or the mirror has a world.
        self.version = 0  # Rises whenever the mirror's bodies change.
        self.resets = 0
        self.commanded = 0  # The input of the last command.
        self.settled = (0, 0)  # The last input that was applied or refused, and the tick by which that shows.
        self.end: Disconnected | None = None
        self._lapsed = 0  # The last command before the last reset.
        self._events: deque[Event] = deque()
        self._events_lost = 0
        self._refusals: deque[Refused] = deque()
        self._awaited: dict[int, Callable[[Any], Any]] = {}
        self._replies: dict[int, Any] = {}
        self._lock = threading.RLock()
        self._process = os.getpid()
        self._polled = time.monotonic()
        self._is_quick = False  # The last wait was.
        self._event = ffi.new("tl_client_event *")
        self._handlers = {value: getattr(self.__class__, f"_on_{name}", None) for value, name in KINDS.items()}
        encoded = _c.text(address, "the address")
        self._handle: Any = _c.interruptibly(functools.partial(self._open, encoded, options))
        try:
            self.wait(lambda: self.ready)
        except BaseException:
            self._free()
            raise
        threading.Thread(target=_keep_alive, args=[weakref.ref(self)], name="thrustline keeper", daemon=True).start()

    @staticmethod
    def _open(address: bytes, options: Any) -> Any:
        owner = os.getpid()  # A forked child shares the socket, and must not say goodbye on it.
        return ffi.gc(lib.tl_client_open(address, options),
                      lambda handle: lib.tl_client_close(handle) if os.getpid() == owner else None)

    def __enter__(self) -> Any:
        self._lock.acquire()
        if self._handle is None:
            self._lock.release()
            raise Disconnected("the connection has been closed")
        return self._handle

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def close(self) -> None:
        if os.getpid() != self._process:
            return
        with self._lock:
            try:
                if self._handle is not None and not self.end:
                    lib.tl_client_leave(self._handle)
                    self._pump_until(lambda: self.end, math.inf)
            finally:
                self._free()

    def _free(self) -> None:
        handle, self._handle = self._handle, None
        if handle is not None:
            ffi.release(handle)

    # Calls and waits

    def command(self, function: Any, *arguments: object) -> None:
        """Queues a control or an edit. If the server refuses it, `raise_refusal` tells. A room can end at any moment of
        a loop's body, so a command that comes too late is dropped, and the next step tells."""
        with self as handle:
            if number := function(handle, *arguments):
                self.commanded = number
            elif not isinstance(self.end, RoomEnded):
                raise self._fault(handle)

    def _fault(self, handle: Any) -> Error:
        return self.end or BadInput(_c.string(lib.tl_client_error(handle)))

    def ask(self, read: Callable[[Any], T], function: Any, *arguments: object) -> T:
        """Sends, waits for the reply, and gives what `read` makes of its event."""
        with self as handle:
            number = function(handle, *arguments)
            if not number and self._awaited and function in ONE_AT_A_TIME:
                # The call before was interrupted, and is still under way.
                self._pump_until(lambda: self.end or not self._awaited, self.timeout)
                number = function(handle, *arguments)
            if not number:
                raise self._fault(handle)
            self._awaited = {number: read}
            self._replies.clear()
            self._pump_until(lambda: self._replies or self.end, self.timeout)
            if not self._replies:
                raise self._fault(handle)
            reply: T = self._replies.pop(number)
        if isinstance(reply, Error):
            raise reply
        return reply

    def wait(self, done: Callable[[], object]) -> None:
        with self as handle:
            self._pump_until(lambda: done() or self.end, self.timeout)
            if not done():
                raise self._fault(handle)

    def _pump_until(self, done: Callable[[], object], seconds: float) -> None:
        """Each sleep in C is short and ends on a signal, so Ctrl-C gets through at once."""
        handle, event, handlers = self._handle, self._event, self._handlers
        poll = lib.tl_client_poll
        start = time.monotonic()
        while True:
            while poll(handle, event):
                if handler := handlers[event.kind]:
                    handler(self, event)
            self._polled = time.monotonic()
            if done():
                self._is_quick = self._polled < start + 2 * EAGER_FOR
                return
            if self._polled > start + seconds:
                raise Timeout(f"the server has not answered within {seconds:g} s")
            if self._awaited and self._is_quick and self._polled < start + EAGER_FOR:
                os.sched_yield()
            else:
                lib.tl_client_wait(handle, 1.0)

    def tend(self) -> bool:
        """Polls if nobody else has of late. Returns whether there is still a connection to tend."""
        if time.monotonic() - self._polled > IDLE_AFTER and self._lock.acquire(blocking=False):
            try:
                if self._handle is not None:
                    idle_since = self._polled
                    self._pump_until(lambda: True, math.inf)
                    self._polled = idle_since
            finally:
                self._lock.release()
        return self._handle is not None and not self.end

    def raise_refusal(self) -> None:
        if self._refusals:
            with self._lock:
                first, *others = self._refusals
                self._refusals.clear()
            for other in others[:8]:
                first.add_note(f"Also refused: {other}")
            raise first

    def take_events(self) -> list[Event]:
        with self._lock:
            events = [Event("events_lost", count=self._events_lost)] if self._events_lost else []
            events += self._events
            self._events.clear()
            self._events_lost = 0
        return events

    # The library's events, each handled by the method of its name.

    def _keep(self, event: Any, kind: str = "") -> None:
        if len(self._events) == MAX_EVENTS:
            self._events.popleft()
            self._events_lost += 1
        self._events.append(_c.record(Event, event, kind=kind or KINDS[event.kind], data=_c.from_json(event.data)))

    _on_message = _on_property = _on_player_changed = _on_paused = _on_resumed = _on_released = _on_events_lost = _keep

    def _on_world_event(self, event: Any) -> None:
        self._keep(event, _c.string(event.text))

    def _on_snapshot(self, _: Any) -> None:
        self.ready = True
        self.version += 1

    _on_admitted = _on_snapshot

    def _on_reset(self, event: Any) -> None:
        self.ready = False
        self.version += 1
        self.resets += 1
        # The commands that were under way have lapsed with their world, which is no fault of the script.
        self.settled, self._lapsed = (self.commanded, 0), self.commanded
        self._refusals.clear()
        self._keep(event)

    def _on_applied(self, event: Any) -> None:
        self.settled = (event.input, event.tick + 1)
        if event.count:
            self._keep(event, "spawned")

    def _on_reply(self, event: Any) -> None:
        if read := self._awaited.pop(event.input, None):
            self._replies[event.input] = read(event)

    _on_answer = _on_geometry = _on_response = _on_batch = _on_stepped = _on_reply

    def _on_refused(self, event: Any) -> None:
        refusal = Refused(_c.string(event.text), _c.string(event.key))
        if self._awaited.pop(event.input, None):
            self._replies[event.input] = refusal
        elif not 0 < event.input <= self._lapsed:
            self.settled = max(self.settled, (event.input, 0))
            self._refusals.append(refusal)

    def _on_failed(self, event: Any) -> None:
        text, cause = _c.string(event.text), CAUSES.get(event.cause)
        if ending := read_ending(event.ending):
            self.end = RoomEnded(text or f"the room has ended: {ending.cause}", ending)
        else:
            self.end = Disconnected(text or "the connection has been closed", None if cause == "no_cause" else cause)

    _on_left = _on_failed
