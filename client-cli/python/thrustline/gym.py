"""Gymnasium environments for any scene. Importing this registers "thrustline/CartPole-v0"."""

import dataclasses
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _c
from ._c import Array, Parameters
from .errors import BadInput
from .server import Scene
from .tasks import CART_POLE, Episodes, Flags, Task

try:
    import gymnasium
except ModuleNotFoundError as missing:
    raise ModuleNotFoundError("thrustline.gym needs Gymnasium 1.1 or later: pip install gymnasium") from missing

Observation = NDArray[np.float32]
Info = dict[str, Any]


def _open(task: Task | Scene, rooms: int, render_mode: str | None, options: dict[str, Any]) -> Episodes:
    """Options that are fields of a task replace them, and the others are those of `Episodes`."""
    if render_mode is not None:
        raise BadInput(f"these environments do not render, so render_mode must be None, not {render_mode!r}")
    changes = {field.name: options.pop(field.name) for field in dataclasses.fields(Task) if field.name in options}
    return Episodes(dataclasses.replace(task if isinstance(task, Task) else Task(task), **changes), rooms, **options)


def _spaces(episodes: Episodes) -> tuple[Any, Any]:
    most = np.finfo(np.float32).max
    least = episodes.batch.least.astype(np.float32)
    return (gymnasium.spaces.Box(-most, most, (len(episodes.columns),), np.float32),
            gymnasium.spaces.Box(least, np.ones_like(least), dtype=np.float32))


def _parameters(options: Info | None) -> Parameters | None:
    for key in (options or {}).keys() - {"parameters"}:
        raise _c.not_found("option", key, ["parameters"])
    return (options or {}).get("parameters")


class Env(gymnasium.Env):
    """One room of a task or a scene, as in `Env("helicopter", reward=..., max_steps=600)`.

    `reset` takes `options={"parameters": {...}}`. When the rules finish the room, `info["result"]` is their result.
    """

    def __init__(self, task: Task | Scene, *, render_mode: str | None = None, **options: Any) -> None:
        self._episodes = _open(task, 1, render_mode, options)
        self.columns, self.controls = self._episodes.columns, self._episodes.batch.controls
        self.observation_space, self.action_space = _spaces(self._episodes)
        self._running = False

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observation, Info]:
        super().reset(seed=None if seed is None else _c.whole(seed, "seed", bits=64))
        self._episodes.randoms = [self.np_random]
        seen = self._episodes.reset(parameters=_parameters(options))
        self._running = True
        return seen[0].astype(np.float32), {}

    def step(self, action: ArrayLike) -> tuple[Observation, float, bool, bool, Info]:
        if not self._running:
            raise BadInput("no episode is under way: call reset")
        seen, rewards, terminated, truncated = self._episodes.step(
            _c.array(action, (len(self.controls),), "action")[None])
        self._running = not (terminated[0] or truncated[0])
        ending = self._episodes.batch.endings.get(0)
        return (seen[0].astype(np.float32), float(rewards[0]), bool(terminated[0]), bool(truncated[0]),
                {"result": ending.result} if ending else {})

    def close(self) -> None:
        self._episodes.close()


class VectorEnv(gymnasium.vector.VectorEnv):
    """`num_envs` rooms that step in one call. With the seed s, room n runs as an `Env` does with s + n."""

    metadata = {"autoreset_mode": gymnasium.vector.AutoresetMode.NEXT_STEP, "render_modes": []}

    def __init__(self, task: Task | Scene, num_envs: int, *, render_mode: str | None = None, **options: Any) -> None:
        self._episodes = _open(task, num_envs, render_mode, options)
        self.num_envs = num_envs
        self.columns, self.controls = self._episodes.columns, self._episodes.batch.controls
        self.single_observation_space, self.single_action_space = _spaces(self._episodes)
        self.observation_space = gymnasium.vector.utils.batch_space(self.single_observation_space, num_envs)
        self.action_space = gymnasium.vector.utils.batch_space(self.single_action_space, num_envs)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observation, Info]:
        super().reset(seed=None if seed is None else _c.whole(seed, "seed", bits=64))
        return self._episodes.reset(seed, _parameters(options)).astype(np.float32), {}

    def step(self, actions: ArrayLike) -> tuple[Observation, Array, Flags, Flags, Info]:
        seen, rewards, terminated, truncated = self._episodes.step(actions)
        info: Info = {}
        if endings := self._episodes.batch.endings:
            info = {"result": np.full(self.num_envs, None), "_result": np.zeros(self.num_envs, np.bool_)}
            for room, ending in endings.items():
                info["result"][room], info["_result"][room] = ending.result, True
        return seen.astype(np.float32), rewards, terminated, truncated, info

    def close_extras(self, **_: Any) -> None:
        self._episodes.close()


gymnasium.register("thrustline/CartPole-v0", entry_point=f"{__name__}:Env", vector_entry_point=f"{__name__}:VectorEnv",
                   kwargs={"task": CART_POLE}, reward_threshold=475)
