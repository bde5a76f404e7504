"""The measures of side_by_side.py that go through the Python package, and those that they are compared with.

An environment is timed while it steps and starts again, observations and masks included. Its actions are random, and
drawing them is not timed.
"""

import os
import random
import shlex
import sys
import time
from pathlib import Path

import jax
import numpy as np
import pgx
from numpy.typing import NDArray
from open_spiel.python import rl_environment
from pgx.experimental import auto_reset

import cardlab

BOT = Path(__file__).resolve().parent.parent / "examples" / "bot.py"
BATCH = 4096


def any_actions(masks: NDArray[np.bool_], rng: np.random.Generator) -> NDArray[np.intp]:
    rows, actions = np.divmod(np.flatnonzero(masks), masks.shape[1])
    counts = np.bincount(rows)
    chosen: NDArray[np.intp] = actions[counts.cumsum() - 1 - rng.integers(counts)]
    return chosen


def vector_env(game: str, steps: int) -> float:
    env, rng = cardlab.VectorEnv(game, BATCH), np.random.default_rng(1)
    step, seconds = env.reset(), 0.0
    for _ in range(steps):
        actions = any_actions(step.masks, rng)
        began = time.process_time()
        step = env.step(actions)
        seconds += time.process_time() - began
    return steps * BATCH / seconds


LEDUC = pgx.make("leduc_holdem")
leduc_init = jax.jit(jax.vmap(LEDUC.init))
leduc_step = jax.jit(jax.vmap(auto_reset(LEDUC.step, LEDUC.init)))


def pgx_leduc(steps: int) -> float:
    rng, keys = np.random.default_rng(1), jax.random.split(jax.random.PRNGKey(1), (steps + 2, BATCH))
    state, seconds = leduc_init(keys[-1]), []
    for step_keys in np.asarray(keys[:-1]):
        actions = any_actions(np.asarray(state.legal_action_mask), rng).astype(np.int32)
        began = time.process_time()
        state = jax.block_until_ready(leduc_step(state, actions, step_keys))
        seconds.append(time.process_time() - began)
    # The first step may include compiling.
    return steps * BATCH / sum(seconds[1:])


def open_spiel_dou_dizhu(steps: int) -> float:
    env, rng = rl_environment.Environment("dou_dizhu"), random.Random(1)
    env.seed(1)
    step, seconds = env.reset(), 0.0
    for _ in range(steps):
        action = rng.choice(step.observations["legal_actions"][step.current_player()])
        began = time.process_time()
        step = env.step([action])
        if step.last():
            step = env.reset()
        seconds += time.process_time() - began
    return steps / seconds


def decisions(agent: cardlab.AgentLike, hands: int) -> float:
    """In a whole tournament of Pishti against `random`, with the time of any process that it starts."""
    began = sum(os.times()[:4])
    cardlab.tournament("pishti", [agent], against=["random"], hands=hands, threads=1, progress=False)
    return 24 * hands / (sum(os.times()[:4]) - began)


def policy_decisions(hands: int) -> float:
    return decisions(cardlab.Policy(lambda _, masks: masks), hands)


def bot_decisions(hands: int) -> float:
    return decisions(f"bot=exec:{shlex.join([sys.executable, str(BOT)])}", hands)
