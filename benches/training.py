"""The speed of what a training uses: python benches/training.py [env] [threads] [make_vec] [network]

It needs the package with its extras `train` and `gymnasium`, and for `threads` two idle cores. Each figure is the median
of five rounds. Actions are random, and drawing them is not timed. `env` runs on earlier releases too.
"""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

import cardlab

GAMES, STEPS, ROUNDS = 4096, 100, 5
IDS = {"pishti": "cardlab/Pishti-v0", "pits": "cardlab/Pits-v0"}
Clock = Callable[[], float]


def any_actions(masks: NDArray[np.bool_], rng: np.random.Generator) -> NDArray[np.intp]:
    rows, actions = np.divmod(np.flatnonzero(masks), masks.shape[1])
    counts = np.bincount(rows)
    chosen: NDArray[np.intp] = actions[counts.cumsum() - 1 - rng.integers(counts)]
    return chosen


def steps(start: Callable[[], Any], masks_of: Callable[[Any], Any], clock: Clock) -> Callable[[], float]:
    """Steps a second. The actions are drawn in a first pass, so that they leave the caches alone in the others."""
    env, rng, script = start(), np.random.default_rng(1), []
    step = env.reset(seed=1)
    for _ in range(STEPS):
        script.append(any_actions(masks_of(step), rng))
        step = env.step(script[-1])

    def measure() -> float:
        env.reset(seed=1)
        began = clock()
        for actions in script:
            env.step(actions)
        return STEPS * GAMES / (clock() - began)

    return measure


def vector_env(game: str, clock: Clock = time.process_time, **options: Any) -> Callable[[], float]:  # noqa: ANN401
    return steps(partial(cardlab.VectorEnv, game, GAMES, **options), lambda step: step.masks, clock)


def make_vec(game: str) -> Callable[[], float]:
    import gymnasium

    start = partial(gymnasium.make_vec, IDS[game], GAMES)
    return steps(start, lambda step: step[-1]["action_mask"], time.process_time)


def hands(game: str, agent: cardlab.AgentLike) -> float:
    began = time.process_time()
    cardlab.tournament(game, {"network": agent}, against="greedy", hands=2000, threads=1, progress=False)
    return 2000 / (time.process_time() - began)


def compare(name: str, ours: Callable[[], float], theirs: Callable[[], float]) -> None:
    pairs = [(ours(), theirs()) for _ in range(ROUNDS)]
    first, second = (statistics.median(rates) for rates in zip(*pairs, strict=True))
    print(f"| {name} | {first:,.0f} | {second:,.0f} | {statistics.median(a / b for a, b in pairs):.2f}× |", flush=True)


def network(game: str, activation: str) -> None:
    import torch

    torch.set_num_threads(1)
    torch.manual_seed(1)
    layout, width = cardlab.encoding(game), {"pishti": 640, "pits": 512}[game]
    layers = []
    for inputs in (layout.size, width, width):
        layers += [torch.nn.Linear(inputs, width), getattr(torch.nn, activation)()]
    model = torch.nn.Sequential(*layers, torch.nn.Linear(width, len(layout.actions)))

    def chances(observations: NDArray[np.int8], _: NDArray[np.bool_]) -> object:
        with torch.inference_mode():
            return model(torch.from_numpy(observations).float()).softmax(dim=1)

    with tempfile.TemporaryDirectory() as folder:
        cardlab.save_network(model, f"{folder}/network.safetensors", game=game)
        size = sum(weights.numel() for weights in model.parameters())
        compare(
            f"{game}, hands: {size:,} weights with {activation}, natively and as a `Policy`",
            partial(hands, game, f"network:weights={folder}/network.safetensors"),
            partial(hands, game, cardlab.Policy(chances)),
        )


def main() -> None:
    wanted = sys.argv[1:] or ["env", "threads", "make_vec", "network"]
    for game in IDS:
        if "env" in wanted:
            measure = vector_env(game)
            print(f"| {game}, steps | {statistics.median(measure() for _ in range(ROUNDS)):,.0f} |", flush=True)
        if "threads" in wanted:
            two, one = (vector_env(game, time.perf_counter, threads=threads) for threads in (2, 1))
            compare(f"{game}, steps by the wall clock: two threads and one", two, one)
        if "make_vec" in wanted:
            compare(f"{game}, steps: `make_vec` and `VectorEnv`", make_vec(game), vector_env(game, opponent="greedy"))
        for activation in ["ReLU", "GELU"] if "network" in wanted else []:
            network(game, activation)


if __name__ == "__main__":
    main()
