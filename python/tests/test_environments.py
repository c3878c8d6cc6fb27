"""The installed package, through its public interface. `CGF_TEST_NODE` names the program."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cgf_node
import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from numpy.typing import NDArray
from pettingzoo import test as zoo  # type: ignore[import-untyped]

FIRE = 10


def fight(masks: NDArray[np.int8]) -> NDArray[np.int64]:
    """Fires at the nearest contact if that is allowed, and otherwise drives north."""
    return np.where(masks[..., FIRE], FIRE, 2)


def play(env: cgf_node.Env, seed: int) -> list[tuple[bytes, float]]:
    """Each step's observation and reward."""
    _, info = env.reset(seed=seed)
    steps = []
    while True:
        observation, reward, terminated, truncated, info = env.step(fight(info["action_mask"]))
        steps.append((observation.tobytes(), reward))
        if terminated or truncated:
            return steps


@pytest.mark.filterwarnings("error")
def test_gymnasium_accepts_the_environment() -> None:
    check_env(gymnasium.make("cgf_node/Battle-v0").unwrapped)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("agents", ["friendly", ["friendly", "opposing"]])
def test_pettingzoo_accepts_the_environment(agents: Any) -> None:
    zoo.parallel_api_test(cgf_node.ParallelEnv(agents=agents, step_seconds=4, max_steps=60), num_cycles=100)
    zoo.parallel_seed_test(lambda: cgf_node.ParallelEnv(agents=agents))


def test_the_same_seed_gives_the_same_episode_whatever_came_before() -> None:
    used = cgf_node.Env(step_seconds=2)
    episodes = [play(used, seed) for seed in range(5)]
    assert episodes == [play(cgf_node.Env(step_seconds=2), seed) for seed in range(5)]
    assert len({tuple(episode) for episode in episodes}) == 5
    assert any(reward > 0 for episode in episodes for _, reward in episode)


@pytest.mark.parametrize("threads", [1, 3])
def test_a_vector_plays_the_single_environments_episodes_and_then_resets(threads: int) -> None:
    envs = gymnasium.make_vec("cgf_node/Battle-v0", 4, threads=threads, step_seconds=2)
    singles = [play(cgf_node.Env(step_seconds=2), 7 + place) for place in range(4)]
    _, info = envs.reset(seed=7)
    for step in range(max(map(len, singles)) + 1):
        observations, rewards, terminated, truncated, info = envs.step(fight(info["action_mask"]))
        assert observations in envs.observation_space
        for place, single in enumerate(singles):
            if step < len(single):
                assert (observations[place].tobytes(), rewards[place]) == single[step]
                assert (terminated[place] or truncated[place]) == (step + 1 == len(single))
            elif step == len(single):
                assert rewards[place] == 0 and observations[place, :, 0].all()


def test_an_agent_observes_only_what_it_has_sensed_and_its_mask_holds(tmp_path: Path) -> None:
    scenario = tmp_path / "s.toml"
    scenario.write_text(
        """visibility = 1000
        entity = [
          { name = "Me", type = "m1a1", at = "5000,5000" },
          { name = "Foe", type = "truck", at = "6500,5000", force = "opposing" },
        ]"""
    )
    env = cgf_node.Env(scenario=scenario, agents=["me"])
    observation, info = env.reset(seed=1)

    def seen(name: str) -> float:
        return float(observation[0, env.feature_names.index(name)])

    for _ in range(10):
        observation, _, _, _, info = env.step(np.array([FIRE]))
        assert not seen("contact0_present") and not info["action_mask"][0, FIRE] and not env.events()
    assert env.state()[1, 1] == pytest.approx(2 * 6500 / 20_000 - 1)
    while not info["action_mask"][0, FIRE]:
        observation, _, _, truncated, info = env.step(np.array([env.action_names.index("east")]))
        assert not truncated
    assert 5000 * seen("contact0_east") == pytest.approx(6500 - env.command("show Me")["x"], abs=1)
    assert 5000 * seen("contact0_range") <= 1000
    while not (step := env.step(np.array([FIRE])))[2]:
        assert step[1] == 0 and not step[3]
    assert step[1] == 1 and "destroyed" in [event["event"] for event in env.events()]


def test_a_recorded_episode_is_the_same_and_the_program_reads_it(tmp_path: Path) -> None:
    env = cgf_node.Env(step_seconds=2, record=tmp_path)
    for episode, seed in enumerate([3, 4], 1):
        steps = play(env, seed)
        assert steps == play(cgf_node.Env(step_seconds=2), seed)
        journal, node = tmp_path / f"env0-episode{episode}-seed{seed}.cgfj", os.environ["CGF_TEST_NODE"]
        account = json.loads(subprocess.check_output([node, "debrief", journal, "--json"]))
        lost = {force["force"]: force["lost"] for force in account["forces"]}
        assert (lost["opposing"] - lost["friendly"]) / 4 == sum(reward for _, reward in steps)
        assert account["end"] == 2 * len(steps) and account["kills"]
        assert not any("parted" in gap or "cut" in gap for gap in account["missing"])
        subprocess.check_call([node, "export", journal, "-o", tmp_path / "out.acmi"])
        assert (tmp_path / "out.acmi").read_text().count("Event=Destroyed") == len(account["kills"])


@pytest.mark.parametrize(
    ("mistake", "phrase"),
    [
        (lambda env: cgf_node.Env(scenario="none.toml"), "cannot read none.toml"),
        (lambda env: cgf_node.Env(scenario=__file__), "test_environments.py:1"),
        (lambda env: cgf_node.Env(agents=["Nobody"]), "no entity or force `Nobody`"),
        (lambda env: cgf_node.Env(step_seconds=float("nan")), "step_seconds is from"),
        (lambda env: cgf_node.Env(contacts=-1), "contacts is from 0 to 32"),
        (lambda env: cgf_node.VectorEnv(0), "num_envs is from 1"),
        (lambda env: cgf_node.Env().step(np.zeros(4, int)), "call reset"),
        (lambda env: cgf_node.ParallelEnv().step({"Nobody": 0}), "no agent 'Nobody'"),
        (lambda env: env.step([0, 0]), "takes 4 actions"),
        (lambda env: env.step([0, 0, 0, 14]), "an action is from 0 to 13"),
        (lambda env: env.command("halt Nobody"), "unknown entity"),
        (lambda env: env.command("checkpoint x.cgfc"), "needs a node"),
        (lambda env: env.command(f"wait {env.command('goto Blue1 9,9')['order']}"), "only a step"),
        (lambda env: env.command("status", env=1), "no such environment"),
    ],
)
def test_a_mistake_is_an_exception_and_the_environment_goes_on(
    mistake: Callable[[cgf_node.Env], object], phrase: str
) -> None:
    env = cgf_node.Env()
    env.reset(seed=1)
    with pytest.raises(cgf_node.SimulationError, match=phrase):
        mistake(env)
    env.command("remove Blue2")
    assert env.step(np.array([2, 2, 2, 2]))[0][:, 0].tolist() == [1, 0, 1, 1]


def test_the_example_learns_to_beat_a_random_policy() -> None:
    example = Path(__file__).parents[2] / "examples" / "learning.py"
    output = subprocess.check_output([sys.executable, example, "--rounds", "12", "--unseen", "64"], text=True)
    lower_end = float(output.split("95% interval ")[1].split()[0])
    assert lower_end > 0, output
