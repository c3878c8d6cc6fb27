"""What the environments share: their options, and the simulations as NumPy arrays."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from gymnasium.spaces import Box, Space
from numpy.typing import NDArray

from . import _native

SKIRMISH = Path(__file__).with_name("skirmish.toml")
"""The default scenario: four tanks against four."""

Floats = NDArray[np.float32]
Masks = NDArray[np.int8]


@dataclass(frozen=True)
class Options:
    """The keyword arguments of every environment."""

    scenario: str | os.PathLike[str] = SKIRMISH
    agents: Sequence[str] = ("friendly",)
    """The names of entities, or of forces. The scenario runs the other entities."""
    step_seconds: float = 1.0
    max_steps: int = 300
    allies: int = 3
    """How many of its nearest allies an agent observes."""
    contacts: int = 4
    """How many of its nearest contacts an agent observes, and can fire at."""
    auto_fire: bool = False
    """Whether the agents' gunners also fire by themselves."""
    record: str | os.PathLike[str] | None = None
    """A folder for the journal of each episode."""


class Transition(NamedTuple):
    """The first axis of each array is the simulation, and any second axis is the agent."""

    observations: Floats
    masks: Masks
    rewards: Floats
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]


def unit_box(*shape: int) -> Space[Floats]:
    return Box(-1.0, 1.0, shape, np.float32)


def draw_seed(random: np.random.Generator) -> int:
    return int(random.integers(2**63))


class Core:
    """Several simulations of one scenario."""

    def __init__(self, options: Options, count: int = 1, threads: int | None = None) -> None:
        if isinstance(options.agents, str):
            options = replace(options, agents=[options.agents])
        self.native = _native.Simulations(options, count, threads)
        self.count = count
        self.agents = self.native.agents
        self.state_shape = (len(self.native.entities), len(_native.OWN))
        allies = [f"ally{nth}_{name}" for nth in range(options.allies) for name in _native.ALLY]
        contacts = [f"contact{nth}_{name}" for nth in range(options.contacts) for name in _native.CONTACT]
        self.features = _native.OWN + allies + contacts
        self.actions = _native.MANEUVERS + [f"fire{nth}" for nth in range(options.contacts)]

    def advance(self, actions: Any, seeds: list[int | None]) -> Transition:
        """Resets each simulation that has a seed, and gives the others their actions."""
        numbers = np.asarray(actions).ravel().tolist()
        observations, masks, rewards, ends = self.native.advance(numbers, seeds)
        shape = (self.count, len(self.agents))
        flags = np.frombuffer(ends, np.bool_)
        return Transition(
            np.ndarray((*shape, len(self.features)), np.float32, observations),
            np.ndarray((*shape, len(self.actions)), np.int8, masks),
            np.ndarray(shape, np.float32, rewards),
            flags[0::2],
            flags[1::2],
        )

    def reset(self, seeds: Sequence[int]) -> Transition:
        return self.advance([0] * self.count * len(self.agents), list(seeds))


class Console:
    """What every environment offers beside its standard interface."""

    core: Core

    @property
    def agent_names(self) -> list[str]:
        return self.core.agents

    @property
    def feature_names(self) -> list[str]:
        """The name of each number in an agent's observation."""
        return self.core.features

    @property
    def action_names(self) -> list[str]:
        return self.core.actions

    def command(self, line: str, env: int = 0) -> Any:
        """Gives a console command, and returns its result. The next step shows its effect."""
        return json.loads(self.core.native.command(env, line))

    def events(self, env: int = 0) -> list[dict[str, Any]]:
        """The events of the latest step. They tell the truth, which the agents may not know."""
        events: list[dict[str, Any]] = json.loads(self.core.native.events(env))
        return events

    def state(self, env: int = 0) -> Floats:
        """The true state: a row for each entity, with the first numbers of an observation."""
        return np.ndarray(self.core.state_shape, np.float32, self.core.native.state(env))
