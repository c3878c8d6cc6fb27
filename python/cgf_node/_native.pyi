from typing import final

from .core import Options

__all__ = ["ALLY", "CONTACT", "MANEUVERS", "OWN", "SimulationError", "Simulations"]

OWN: list[str]
ALLY: list[str]
CONTACT: list[str]
MANEUVERS: list[str]

class SimulationError(Exception): ...

@final
class Simulations:
    def __new__(cls, options: Options, count: int, threads: int | None) -> Simulations: ...
    @property
    def entities(self) -> list[str]: ...
    @property
    def agents(self) -> list[str]: ...
    def advance(self, actions: list[int], seeds: list[int | None]) -> list[bytearray]:
        """Resets each simulation that has a seed, and steps the others.

        Gives the observations (float32), the masks (a byte each), the rewards (float32), and for
        each simulation two bytes that say whether it is terminated and truncated.
        """

    def state(self, place: int) -> bytearray: ...
    def command(self, place: int, line: str) -> str:
        """Gives the result as JSON."""

    def events(self, place: int) -> str:
        """Gives a list as JSON."""

    def finish(self) -> None: ...
