"""cgf-node's simulation in the process, as Gymnasium and PettingZoo environments."""

import gymnasium

from ._native import SimulationError
from .core import SKIRMISH, Options
from .parallel import ParallelEnv
from .team import Env, VectorEnv

__all__ = ["SKIRMISH", "Env", "Options", "ParallelEnv", "SimulationError", "VectorEnv"]

gymnasium.register("cgf_node/Battle-v0", "cgf_node.team:Env", vector_entry_point="cgf_node.team:VectorEnv")
