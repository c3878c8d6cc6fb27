"""Steps a second in the four-against-four skirmish: in the process, and through the control socket.

    pip install ./python
    python3 python/benches/speed.py target/release/cgf-node

Both ways play the same seeds with the same policy, and read each agent's state and contacts at each
step. The socket is the baseline. CPU time counts this process and the node.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import cgf_node
import numpy as np

sys.path.append(str(Path(__file__).parents[2] / "examples"))
from stepping import Node

SEEDS = range(40)
STEPS = 60
ROUNDS = 3
NORTH, FIRE = 2, 10
AGENTS = ["Blue1", "Blue2", "Blue3", "Blue4"]


def through_socket(node: Node) -> int:
    """Like the package, this gives an order only when it differs from the one being carried out."""
    steps = 0
    for seed in SEEDS:
        node.ask(f"reset seed {seed}")
        for agent in AGENTS:
            for order in (f"roe {agent} hold", f"heading {agent} 0", f"speed {agent} 1000"):
                node.ask(order)
        firing: dict[str, object] = {}
        for _ in range(STEPS):
            for agent in AGENTS:
                me, contacts = node.ask(f"show {agent}"), node.ask(f"contacts {agent}")
                living = [it for it in contacts if not it["destroyed"]]
                if living and living[0]["in_sight"] and me["damage"] in ("none", "mobility"):
                    shot = (living[0]["id"], me["ammunition"])
                    if firing.get(agent) != shot:
                        firing[agent] = shot
                        node.ask(f"fire {agent} {living[0]['id']}")
            node.ask("step 1s")
            steps += 1
    return steps


def in_process(env: cgf_node.Env) -> int:
    steps = 0
    for seed in SEEDS:
        env.reset(seed=seed)
        actions, is_over = np.full(len(AGENTS), NORTH), False
        while not is_over:
            _, _, terminated, truncated, info = env.step(actions)
            actions, is_over = info["action_mask"][:, FIRE] * FIRE, terminated or truncated
            steps += 1
    return steps


def in_vector(envs: cgf_node.VectorEnv) -> int:
    envs.reset(seed=SEEDS)
    actions = np.full((envs.num_envs, len(AGENTS)), NORTH)
    for _ in range(STEPS):
        actions = envs.step(actions)[4]["action_mask"][..., FIRE] * FIRE
    return envs.num_envs * STEPS


def measure(play: Callable[[], int], pid: int) -> tuple[float, float]:
    """The steps in a second of wall time, and in a second of CPU time."""

    def clocks() -> tuple[float, float]:
        node_ns = int(Path(f"/proc/{pid}/schedstat").read_text().split()[0])
        return time.perf_counter(), time.process_time() + node_ns / 1e9

    before, steps, after = clocks(), play(), clocks()
    return steps / (after[0] - before[0]), steps / (after[1] - before[1])


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        socket, port = f"{folder}/node.sock", f"network.port={20_000 + os.getpid() % 10_000}"
        options = ["--paused", "--duration", "10m", "--socket", socket, "--set", port]
        process = subprocess.Popen([sys.argv[1], "run", cgf_node.SKIRMISH, *options], stdout=subprocess.DEVNULL)
        try:
            ready = [sys.argv[1], "ctl", "--socket", socket, "--wait-ready", "30s", "status"]
            subprocess.check_output(ready)
            node, env = Node(socket), cgf_node.Env(max_steps=STEPS)
            envs = cgf_node.VectorEnv(len(SEEDS), max_steps=STEPS)
            ways: dict[str, Callable[[], int]] = {
                "socket": lambda: through_socket(node),
                "Env": lambda: in_process(env),
                "VectorEnv": lambda: in_vector(envs),
            }
            rates = np.median([[measure(way, process.pid) for way in ways.values()] for _ in range(ROUNDS)], 0)
        finally:
            process.terminate()
            process.wait()
    for name, (wall, cpu), (wall_gain, cpu_gain) in zip(ways, rates, rates / rates[0]):
        print(
            f"{name}: {wall:.0f} steps a second ({wall_gain:.1f} times), {cpu:.0f} a CPU second ({cpu_gain:.1f} times)"
        )


if __name__ == "__main__":
    main()
