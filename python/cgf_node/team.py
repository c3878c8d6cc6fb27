"""Gymnasium environments, in which one policy commands all the agents."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import MultiDiscrete, Space
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from ._native import SimulationError
from .core import Console, Core, Floats, Masks, Options, Transition, draw_seed, unit_box

Info = dict[str, Any]


def spaces(core: Core) -> tuple[Space[Floats], MultiDiscrete]:
    """The spaces of a team's observations and actions."""
    agents = len(core.agents)
    return unit_box(agents, len(core.features)), MultiDiscrete([len(core.actions)] * agents)


class Env(Console, gymnasium.Env[Floats, NDArray[np.integer[Any]]]):
    """An observation has a row for each agent, and the reward is the first agent's."""

    def __init__(self, **options: Any) -> None:
        """Takes the fields of `Options`."""
        self.core = Core(Options(**options))
        self.observation_space, self.action_space = spaces(self.core)
        self._masks: Masks | None = None

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        super().reset(seed=seed)
        start = self.core.reset([draw_seed(self.np_random) if seed is None else seed])
        return start.observations[0], self._info(start)

    def step(self, action: NDArray[np.integer[Any]]) -> tuple[Floats, float, bool, bool, Info]:
        now = self.core.advance(action, [None])
        ends = bool(now.terminated[0]), bool(now.truncated[0])
        return now.observations[0], float(now.rewards[0, 0]), *ends, self._info(now)

    def action_masks(self) -> NDArray[np.bool_]:
        """The agents' masks end to end, as maskable policies ask for them."""
        if self._masks is None:
            raise SimulationError("there is no mask yet; call reset()")
        return self._masks.ravel().astype(np.bool_)

    def close(self) -> None:
        self.core.native.finish()

    def _info(self, now: Transition) -> Info:
        self._masks = now.masks[0]
        return {"action_mask": now.masks[0]}


class VectorEnv(Console, gymnasium.vector.VectorEnv[Floats, NDArray[np.integer[Any]], NDArray[Any]]):
    """Many of `Env`, stepped on all cores. One that has ended is reset by its next step."""

    def __init__(self, num_envs: int = 1, threads: int | None = None, **options: Any) -> None:
        """Also takes the fields of `Options`."""
        self.core = Core(Options(**options), num_envs, threads)
        self.num_envs = num_envs
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.single_observation_space, self.single_action_space = spaces(self.core)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._randoms = [np.random.default_rng() for _ in range(num_envs)]
        self._ended = [False] * num_envs

    def reset(self, *, seed: int | Sequence[int] | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        """Takes a seed for each environment, or the first of consecutive seeds."""
        if seed is None:
            seeds = [draw_seed(random) for random in self._randoms]
        else:
            seeds = list(range(seed, seed + self.num_envs) if isinstance(seed, int) else seed)
        start = self.core.reset(seeds)
        if seed is not None:
            self._randoms = [np.random.default_rng(it) for it in seeds]
        return start.observations, self._info(start)

    def step(self, actions: NDArray[np.integer[Any]]) -> tuple[Floats, NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        seeds = [draw_seed(random) if ended else None for random, ended in zip(self._randoms, self._ended)]
        now = self.core.advance(actions, seeds)
        return now.observations, now.rewards[:, 0], now.terminated, now.truncated, self._info(now)

    def close_extras(self, **kwargs: Any) -> None:
        self.core.native.finish()

    def _info(self, now: Transition) -> Info:
        self._ended = (now.terminated | now.truncated).tolist()
        return {"action_mask": now.masks, "_action_mask": np.ones(self.num_envs, np.bool_)}
