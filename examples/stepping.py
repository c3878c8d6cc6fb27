#!/usr/bin/env python3
"""Steps a paused node from outside, as a learning agent or a co-simulation would.

    cgf-node run scenarios/pursuit.toml --paused --socket node.sock &
    python3 examples/stepping.py node.sock

The hound is steered from here, and each episode prints how long it took to catch the hare.
"""

import json
import math
import socket
import sys
import time
from typing import Any


class Node:
    """A connection to a node's control socket."""

    def __init__(self, path: str) -> None:
        connection = socket.socket(socket.AF_UNIX)
        connection.connect(path)
        self.stream = connection.makefile("rw", encoding="utf-8")
        self.ask("format json")

    def ask(self, command: str) -> Any:
        """Sends a console command, and gives its result."""
        print(command, file=self.stream, flush=True)
        reply = json.loads(self.stream.readline())
        if not reply["ok"]:
            raise RuntimeError(f"{command}: {reply['error']}")
        return reply["result"]


def episode(node: Node, seed: int) -> int:
    """Plays one chase, and gives the number of one-second steps that it took."""
    node.ask(f"reset seed {seed}")
    node.ask("speed Hound 12")
    for step in range(600):
        hound, hare = node.ask("show Hound"), node.ask("show Hare1")
        east, north = hare["x"] - hound["x"], hare["y"] - hound["y"]
        if math.hypot(east, north) < 50:
            return step
        node.ask(f"heading Hound {math.degrees(math.atan2(east, north))}")
        node.ask("step 1s")
    return 600


def main() -> None:
    node = Node(sys.argv[1])
    node.ask("pause")
    start, total = time.monotonic(), 0
    for seed in (1, 2, 3, 1):
        steps = episode(node, seed)
        total += steps
        print(f"seed {seed}: {steps} s")
    print(f"{total / (time.monotonic() - start):.0f} steps a second", file=sys.stderr)


if __name__ == "__main__":
    main()
