"""Tasks for learning, and their episodes. This needs no Gymnasium; `thrustline.gym` adds that interface."""

import contextlib
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _c
from ._c import Array, Parameters
from .batch import Batch, Control, Reset
from .errors import BadInput, RoomEnded
from .server import Scene, Server

Flags: TypeAlias = NDArray[np.bool_]


class Observations:
    """What a task's functions see. `seen["ball.position.x"]` has a number for each room."""

    def __init__(self, values: Array, places: Mapping[str, int]) -> None:
        self.values = values
        self._places = places

    def __getitem__(self, column: str) -> Array:
        try:
            return self.values[:, self._places[column]]
        except KeyError:
            raise _c.not_found("column", column, self._places) from None


@dataclass(frozen=True)
class Task:
    """A scene, and what to achieve in it. The functions work on all rooms at once, and may give one value for all."""

    scene: Scene
    # From the observations after a step, and its actions. By default, how much the rules' property `reward` grew.
    reward: Callable[[Observations, Array], ArrayLike] | None = None
    # Whether an episode is over. It also is when the rules finish its room.
    terminated: Callable[[Observations], ArrayLike] | None = None
    # Draws the scene's parameters for one episode.
    start: Callable[[np.random.Generator], Parameters] | None = None
    frame_skip: int = 1  # Ticks in a step.
    max_steps: int | None = None  # An episode is truncated after this many.
    # As for a Batch:
    parameters: Parameters | None = None
    seat: str | None = None
    controls: Sequence[Control] = ()
    bodies: Sequence[str] = ()
    properties: Sequence[str] = ()


def _has_fallen(seen: Observations) -> Flags:
    return (abs(seen["cart-pole.lean"]) > 0.21) | (abs(seen["cart-pole.s"]) > 2.3)


def _stay_alive(seen: Observations, actions: Array) -> float:
    return 1.0


def _lean_a_little(random: np.random.Generator) -> Parameters:
    return {"start": random.uniform(-0.05, 0.05)}


# Keep the pole within 12 degrees of upright and the cart off the stops, for 500 steps that each earn 1.
CART_POLE = Task("cart-pole", reward=_stay_alive, terminated=_has_fallen, start=_lean_a_little, max_steps=500)


class Episodes:
    """Runs a task in `rooms` rooms, on a private server with `threads`, or on the server at `address`.

    In the step after its episode ends, a room starts the next one: it ignores its action, and earns 0.
    """

    def __init__(self, task: Task, rooms: int = 1, *, threads: int = 1, address: str | None = None,
                 token: str | None = None, timeout: float | None = None) -> None:
        _c.whole(task.frame_skip, "frame_skip", 1)
        self._max_steps = None if task.max_steps is None else _c.whole(task.max_steps, "max_steps", 1)
        self.task = task
        properties = [task.properties] if isinstance(task.properties, str) else list(task.properties)
        hides_reward = task.reward is None and "reward" not in properties
        with contextlib.ExitStack() as stack:
            scene = None
            if address is None:
                # In lockstep, the server's own room waits for a player and costs nothing.
                address = stack.enter_context(Server(task.scene, lockstep=1, threads=threads)).address
            elif isinstance(task.scene, (str, os.PathLike)):
                scene = os.fspath(task.scene)
            else:
                raise BadInput("with an address, the scene must be the name of one that the server offers")
            self.batch = stack.enter_context(Batch(
                address, scene, rooms=rooms, parameters=task.parameters, seat=task.seat, controls=task.controls,
                bodies=task.bodies, properties=properties + ["reward"] * hides_reward, token=token, timeout=timeout))
            self._stack = stack.pop_all()
        self.columns = self.batch.columns[:-1] if hides_reward else self.batch.columns
        self._places = {name: place for place, name in enumerate(self.batch.columns)}
        self.randoms = [np.random.default_rng() for _ in range(rooms)]  # Each room's seeds and starts come from one.
        self._steps = np.zeros(rooms, np.int64)
        self._over: list[int] | None = None  # None until the first reset.

    def reset(self, seed: int | None = None, parameters: Parameters | None = None) -> Array:
        """Starts an episode in every room, and gives the observations. Room n then draws from `seed` plus n.
        `parameters` come after the task's, for these episodes alone."""
        if seed is not None:
            self.randoms = [np.random.default_rng(_c.whole(seed, "seed", bits=64) + room)
                            for room in range(self.batch.rooms)]
        values = self.batch.reset([self._draw(room, parameters) for room in range(self.batch.rooms)])
        self._raise_failure()
        self._steps[:] = 0
        self._over = []
        return values[:, :len(self.columns)].copy()

    def step(self, actions: ArrayLike) -> tuple[Array, Array, Flags, Flags]:
        """Gives the observations, the rewards, and which episodes are terminated and which truncated."""
        if self._over is None:
            raise BadInput("call reset before the first step")
        batch, task, fresh = self.batch, self.task, self._over
        before = batch.values
        values = batch.step(actions, task.frame_skip, [self._draw(room) for room in fresh])
        self._steps += 1
        seen = Observations(values, self._places)

        if task.reward:
            rewards = self._spread(task.reward(seen, np.asarray(actions)), np.float64, "reward")
        else:
            rewards = seen["reward"] - before[:, self._places["reward"]]
        terminated = self._spread(task.terminated(seen) if task.terminated else False, np.bool_, "terminated")
        if fresh:
            self._steps[fresh], rewards[fresh], terminated[fresh] = 0, 0, False
        if batch.endings:
            terminated[list(batch.endings)] = True
        truncated = self._steps >= (self._max_steps or np.inf)
        self._over = (terminated | truncated).nonzero()[0].tolist()
        if batch.endings:
            self._raise_failure()
        return values[:, :len(self.columns)].copy(), rewards, terminated, truncated

    def _draw(self, room: int, parameters: Parameters | None = None) -> Reset:
        random = self.randoms[room]
        seed = int(random.integers(1 << 53))
        drawn = _c.parameter_texts(self.task.start(random) if self.task.start else None)
        return Reset(room, seed, dict(drawn + _c.parameter_texts(parameters)))

    def _spread(self, value: ArrayLike, dtype: type, what: str) -> NDArray[Any]:
        result: NDArray[Any] = np.empty(self.batch.rooms, dtype)
        try:
            if value is None:
                raise TypeError
            result[:] = value
        except (TypeError, ValueError):
            raise BadInput(f"the task's {what} must give one value, or {len(result)}, not {value!r:.80}") from None
        return result

    def _raise_failure(self) -> None:
        """A bug in the rules must not pass for the end of an episode."""
        for room, ending in self.batch.endings.items():
            if ending.cause == "failed":
                raise RoomEnded(f"room {room} has failed: {ending.reason}", ending)

    def close(self) -> None:
        self._stack.close()

    def __enter__(self) -> "Episodes":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
