"""A PettingZoo environment, in which each agent acts for itself."""

from typing import Any

import numpy as np
import pettingzoo  # type: ignore[import-untyped]
from gymnasium.spaces import Dict, Discrete, MultiBinary
from numpy.typing import NDArray

from ._native import SimulationError
from .core import Console, Core, Options, Transition, draw_seed, unit_box

Observations = dict[str, dict[str, NDArray[Any]]]
Infos = dict[str, dict[str, Any]]


class ParallelEnv(Console, pettingzoo.ParallelEnv[str, dict[str, NDArray[Any]], int]):  # type: ignore[misc]
    """The agents have their entities' names. An agent is terminated when its entity is destroyed."""

    def __init__(self, **options: Any) -> None:
        """Takes the fields of `Options`."""
        self.core = Core(Options(**options))
        self.metadata = {"name": "cgf_node_battle_v0", "render_modes": []}
        self.render_mode = None
        self.possible_agents = list(self.core.agents)
        self.agents: list[str] = []
        features, actions = len(self.core.features), len(self.core.actions)
        self.observation_spaces = {
            agent: Dict({"observation": unit_box(features), "action_mask": MultiBinary(actions)})
            for agent in self.possible_agents
        }
        self.action_spaces = {agent: Discrete(actions) for agent in self.possible_agents}
        self.state_space = unit_box(*self.core.state_shape)
        self._places = {agent: place for place, agent in enumerate(self.possible_agents)}
        self._random = np.random.default_rng()

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observations, Infos]:
        if seed is not None:
            self._random = np.random.default_rng(seed)
        start = self.core.reset([draw_seed(self._random) if seed is None else seed])
        self.agents = list(self.possible_agents)
        return self._observations(start), {agent: {} for agent in self.agents}

    def step(
        self, actions: dict[str, int]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """An agent with no action continues."""
        if unknown := actions.keys() - self._places.keys():
            raise SimulationError(f"there is no agent {unknown.pop()!r}")
        now = self.core.advance([actions.get(agent, 0) for agent in self.possible_agents], [None])
        observations, acted = self._observations(now), self.agents
        rewards = {agent: float(now.rewards[0, self._places[agent]]) for agent in acted}
        # The first number of an observation says whether the agent is alive.
        terminated = {agent: bool(now.terminated[0] or not observations[agent]["observation"][0]) for agent in acted}
        truncated = {agent: bool(now.truncated[0]) and not terminated[agent] for agent in acted}
        self.agents = [agent for agent in acted if not terminated[agent] and not truncated[agent]]
        return observations, rewards, terminated, truncated, {agent: {} for agent in acted}

    def close(self) -> None:
        self.core.native.finish()

    def _observations(self, now: Transition) -> Observations:
        places = ((agent, self._places[agent]) for agent in self.agents)
        return {
            agent: {"observation": now.observations[0, place], "action_mask": now.masks[0, place]}
            for agent, place in places
        }
