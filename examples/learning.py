#!/usr/bin/env python3
"""Learns to fight the Python package's skirmish, with NumPy alone.

    pip install ./python
    python3 examples/learning.py --record episodes
    cgf-node review episodes/env0-episode1-seed1000000.cgfj

The four tanks share one linear policy, which starts as a random one and learns by REINFORCE. At the
end, the learned policy and the random policy each play the same seeds, which training never saw.
"""

import argparse
import time

import numpy as np
from cgf_node import VectorEnv
from numpy.typing import NDArray

Array = NDArray[np.float64]

ENVS = 32
STEP_SECONDS = 4.0
MAX_STEPS = 60
DISCOUNT = 0.95
LEARNING_RATE = 0.05
FIRST_UNSEEN_SEED = 1_000_000


def play(envs: VectorEnv, weights: Array, seed: int, random: np.random.Generator) -> tuple[Array, Array]:
    """Plays one episode in each environment, and gives their returns and the policy's gradient."""
    observations, info = envs.reset(seed=seed)
    playing = np.ones(envs.num_envs, np.bool_)
    gradients, rewards, weights_of_steps = [], [], []
    while playing.any():
        logits = np.where(info["action_mask"], observations @ weights, -np.inf)
        chances = np.exp(logits - logits.max(-1, keepdims=True))
        chances /= chances.sum(-1, keepdims=True)
        actions = np.argmax(logits + random.gumbel(size=logits.shape), -1)
        surprise = np.eye(weights.shape[1])[actions] - chances
        gradients.append(np.einsum("eaf,ean->efn", observations, surprise))
        observations, reward, terminated, truncated, info = envs.step(actions)
        # An environment that has ended starts another episode, which does not count.
        rewards.append(reward * playing)
        weights_of_steps.append(playing.astype(float))
        playing &= ~(terminated | truncated)
    gradient, to_come = np.zeros_like(weights), np.zeros(envs.num_envs)
    for step_gradient, reward, counts in zip(gradients[::-1], rewards[::-1], weights_of_steps[::-1]):
        to_come = reward + DISCOUNT * to_come
        advantage = (to_come - np.average(to_come, weights=counts)) * counts
        gradient += np.einsum("e,efn->fn", advantage, step_gradient)
    return np.sum(rewards, 0, np.float64), gradient


def train(envs: VectorEnv, weights: Array, rounds: int, minutes: float) -> Array:
    """Climbs the gradient, with each weight's step scaled by its recent gradients (RMSprop)."""
    random, squares = np.random.default_rng(1), np.zeros_like(weights)
    end = time.monotonic() + 60 * minutes
    for done in range(1, rounds + 1):
        returns, gradient = play(envs, weights, done * envs.num_envs % FIRST_UNSEEN_SEED, random)
        squares = 0.9 * squares + 0.1 * gradient**2
        weights = weights + LEARNING_RATE * gradient / (np.sqrt(squares) + 1e-3)
        if done % 10 == 0:
            print(f"{done * envs.num_envs} episodes: mean return {returns.mean():+.2f}", flush=True)
        if time.monotonic() > end:
            break
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description="Learns to fight a skirmish.")
    parser.add_argument("--rounds", type=int, default=300, help="train for this many rounds of episodes")
    parser.add_argument("--minutes", type=float, default=9.0, help="or until this much time has passed")
    parser.add_argument("--unseen", type=int, default=200, help="the number of seeds to judge by")
    parser.add_argument("--record", metavar="DIR", help="write the journals of four learned episodes")
    args = parser.parse_args()

    def make(count: int, record: str | None = None) -> VectorEnv:
        return VectorEnv(count, step_seconds=STEP_SECONDS, max_steps=MAX_STEPS, record=record)

    envs = make(ENVS)
    untrained = np.zeros((len(envs.feature_names), len(envs.action_names)))
    learned = train(envs, untrained, args.rounds, args.minutes)

    judge, random = make(args.unseen), np.random.default_rng(2)
    before, after = (play(judge, weights, FIRST_UNSEEN_SEED, random)[0] for weights in (untrained, learned))
    gains = after - before
    margin = 1.96 * gains.std(ddof=1) / np.sqrt(len(gains))
    print(f"on {len(gains)} unseen seeds: random {before.mean():+.2f}, learned {after.mean():+.2f}")
    print(f"gain {gains.mean():+.2f}, 95% interval {gains.mean() - margin:+.2f} to {gains.mean() + margin:+.2f}")
    if args.record:
        play(make(4, args.record), learned, FIRST_UNSEEN_SEED, random)


if __name__ == "__main__":
    main()
