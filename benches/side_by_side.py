#!/usr/bin/env python3
"""Measures cardlab beside OpenSpiel, Pgx and its last release in one run: python3 benches/side_by_side.py

The peers and the Python package are installed into a throwaway environment. Each figure is work per CPU
second on one thread, the median of several rounds, and each round measures everything in its table once,
so that a busy spell hits both programs alike.
"""

import argparse
import csv
import json
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parent.parent
OTHERS = ["open_spiel==2.0.2", "pgx==2.6.0"]
ROUNDS = 5
RELEASE_ROUNDS = 21  # Two releases differ by less than five rounds can show.
BUDGET = 1000
CARDS = [rank + suit for rank in "A23456789TJQK" for suit in "cdhs"]

LAST_RELEASE = "803cf51"
HEARTS, DOU_DIZHU, HEARTS_ISMCTS = "Hearts games", "Dou Dizhu moves", "Hearts ISMCTS iterations"

Measure = Callable[[], float]


class Work(NamedTuple):
    rate: float
    result: str  # What two builds must agree on.


def timed(command: list[str], given: str = "") -> tuple[float, str]:
    """The command's CPU seconds, and what it printed."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    printed = subprocess.run(command, input=given, text=True, check=True, stdout=subprocess.PIPE).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, printed


def tournament(cardlab: str, design: str, counted: str) -> Work:
    """Hands or moves a second of the whole command, with its statistics and files."""
    with tempfile.TemporaryDirectory() as out:
        seconds, _ = timed([cardlab, "tournament", *design.split(), "--threads", "1", "--quiet", "--out", out])
        with (Path(out) / "timing.csv").open() as timing:
            rate = int(next(csv.DictReader(timing))[counted]) / seconds
        return Work(rate, (Path(out) / "margins.csv").read_text())


def first_position(game: str, seed: int) -> str:
    rng = random.Random(seed)
    position: dict[str, Any] = {"game": game, "seat": 0, "seed": seed}
    if game == "pits":
        return json.dumps(position | {"dealer": 0, "hand": rng.sample([*CARDS, "Xb", "Xr"], 10)})
    if game == "hearts":
        # The first lead is forced, so this is the next seat, if it has a choice.
        hand = rng.sample([card for card in CARDS if card != "2c"], 13)
        if sum(card[1] == "c" for card in hand) == 1:
            return first_position(game, seed + 1_000_000)
        return json.dumps(position | {"seat": 1, "dealer": 3, "hand": hand, "moves": ["2c"]})
    face_up, *hand = rng.sample(CARDS, 5)
    while len({card[0] for card in hand}) == 1:  # With no choice there would be no search.
        face_up, *hand = rng.sample(CARDS, 5)
    return json.dumps(position | {"dealer": 1, "hand": hand, "table": [face_up]})


def search(cardlab: str, game: str, agent: str, decisions: int) -> Work:
    """Rollouts or iterations a second at the default budget, with the positions' parsing."""
    positions = "".join(first_position(game, seed) + "\n" for seed in range(decisions))
    seconds, moves = timed([cardlab, "bot", agent], positions)
    return Work(decisions * BUDGET / seconds, moves)


# Each job, with the work of OpenSpiel's that is most like it.
JOBS: dict[str, tuple[str, Callable[[str], Work]]] = {
    "the README's main job, hands": (
        HEARTS,
        lambda cardlab: tournament(cardlab, "pishti random greedy counter --games 200k", "run_hands"),
    ),
    "Pishti `random` hands": (
        HEARTS,
        lambda cardlab: tournament(cardlab, "pishti random random --hands 3M", "run_hands"),
    ),
    "Pishti `mc` rollouts": (HEARTS, lambda cardlab: search(cardlab, "pishti", "mc", 20_000)),
    "Pishti `ismcts` iterations": (HEARTS_ISMCTS, lambda cardlab: search(cardlab, "pishti", "ismcts", 1_000)),
    "Pits `random` moves": (
        DOU_DIZHU,
        lambda cardlab: tournament(cardlab, "pits random random --hands 60k", "run_moves"),
    ),
    "Pits `greedy` moves": (
        DOU_DIZHU,
        lambda cardlab: tournament(cardlab, "pits greedy greedy --hands 200k", "run_moves"),
    ),
    "Pits `mc` rollouts": (HEARTS, lambda cardlab: search(cardlab, "pits", "mc", 200)),
    "Pits `ismcts` iterations": (HEARTS_ISMCTS, lambda cardlab: search(cardlab, "pits", "ismcts", 200)),
}


def random_games(name: str, games: int, count_moves: bool) -> float:
    """Whole games inside C++. Moves are the players' own, not the deal's."""
    import pyspiel

    game = pyspiel.load_game(name)
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(game.num_players())]
    states = [game.new_initial_state() for _ in range(games)]
    began = time.process_time()
    for seed, state in enumerate(states):
        pyspiel.evaluate_bots(state, bots, seed)
    seconds = time.process_time() - began
    if not count_moves:
        return games / seconds
    return sum(step.player >= 0 for state in states for step in state.full_history()) / seconds


def hearts_ismcts(decisions: int) -> float:
    import pyspiel

    # Its ISMCTS cannot sample Hearts once cards have been passed.
    game = pyspiel.load_game("hearts(pass_cards=false)")
    rng = random.Random(1)
    seconds = 0.0
    for seed in range(decisions):
        state = game.new_initial_state()
        # The first lead is forced, and a forced move is not searched.
        while state.is_chance_node() or len(state.legal_actions()) == 1:
            state.apply_action(rng.choice(state.legal_actions()))
        evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
        policy = pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT
        bot = pyspiel.ISMCTSBot(seed, evaluator, 2.0, BUDGET, -1, policy, False, False)
        began = time.process_time()
        bot.step(state)
        seconds += time.process_time() - began
    return decisions * BUDGET / seconds


def build(folder: Path, *target: str) -> str:
    command = ["cargo", "build", *target, "--release", "--locked", "--message-format=json-render-diagnostics"]
    lines = subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout
    return str(next(path for line in lines.splitlines() if (path := json.loads(line).get("executable"))))


def rate(job: Callable[[str], Work], cardlab: str) -> float:
    return job(cardlab).rate


def compare_command(cardlab: str) -> None:
    theirs: dict[str, Measure] = {
        HEARTS: lambda: random_games("hearts", 10_000, count_moves=False),
        DOU_DIZHU: lambda: random_games("dou_dizhu", 4_000, count_moves=True),
        HEARTS_ISMCTS: lambda: hearts_ismcts(12),
    }
    compare({name: (other, partial(rate, job, cardlab)) for name, (other, job) in JOBS.items()}, "OpenSpiel", theirs)


def compare_same_game(hearts: str) -> None:
    theirs: dict[str, Measure] = {
        "random hands": lambda: random_games("hearts(pass_cards=false)", 10_000, count_moves=False),
        "ISMCTS iterations": lambda: hearts_ismcts(12),
    }
    # With fresh deals each hand is shuffled, as OpenSpiel's are, and not once for four rotations.
    design = "hearts random random --hands 1M --fresh-deals"
    ours: dict[str, tuple[str, Measure]] = {
        "Hearts `random` hands": ("random hands", lambda: tournament(hearts, design, "run_hands").rate),
        "Hearts `ismcts` iterations": ("ISMCTS iterations", lambda: search(hearts, "hearts", "ismcts", 500).rate),
    }
    compare(ours, "OpenSpiel's Hearts", theirs)


def compare_release(cardlab: str, released: str | None) -> None:
    with tempfile.TemporaryDirectory() as folder:
        if not released:
            tree = subprocess.run(["git", "archive", LAST_RELEASE], cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout
            subprocess.run(["tar", "-x"], cwd=folder, input=tree, check=True)
            released = build(Path(folder))
        print("\n| Work | a second | in the last release | ratio |\n|---|---:|---:|---:|")
        for name, (_, job) in JOBS.items():
            pairs = [(job(cardlab), job(released)) for _ in range(RELEASE_ROUNDS)]
            if any(new.result != old.result for new, old in pairs):
                sys.exit(f"{name}: the two builds played different games")
            new_rate, old_rate = (statistics.median(work.rate for work in side) for side in zip(*pairs, strict=True))
            ratio = statistics.median(new.rate / old.rate for new, old in pairs)
            print(f"| {name} | {new_rate:,.0f} | {old_rate:,.0f} | {ratio:.2f}× |")


def compare_package() -> None:
    import from_python

    leduc, dou_dizhu, bot = "Pgx's Leduc steps", "OpenSpiel's Dou Dizhu steps", "`examples/bot.py` decisions"
    theirs: dict[str, Measure] = {
        leduc: lambda: from_python.pgx_leduc(100),
        dou_dizhu: lambda: from_python.open_spiel_dou_dizhu(10_000),
        bot: lambda: from_python.bot_decisions(1_000),
    }
    ours: dict[str, tuple[str, Measure]] = {
        "`VectorEnv` Pishti steps": (leduc, lambda: from_python.vector_env("pishti", 960)),
        "`VectorEnv` Pits steps": (dou_dizhu, lambda: from_python.vector_env("pits", 400)),
        "decisions of a trivial `Policy`": (bot, lambda: from_python.policy_decisions(100_000)),
    }
    compare(ours, "beside", theirs)


def compare(ours: dict[str, tuple[str, Measure]], heading: str, theirs: dict[str, Measure]) -> None:
    measures = theirs | {name: measure for name, (_, measure) in ours.items()}
    rounds = [{name: measure() for name, measure in measures.items()} for _ in range(ROUNDS)]
    rates = {name: statistics.median(figures[name] for figures in rounds) for name in measures}
    print(f"\n| cardlab | a second | {heading} | a second | ratio |\n|---|---:|---|---:|---:|")
    for name, (other, _) in ours.items():
        print(f"| {name} | {rates[name]:,.0f} | {other} | {rates[other]:,.0f} | {rates[name] / rates[other]:,.1f}× |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", nargs="?", help="a cardlab binary to measure in place of a new release build")
    parser.add_argument(
        "--only",
        choices=["hearts", "command", "python", "release"],
        help="just one table; `release` is measured only if named",
    )
    parser.add_argument("--released", help=f"a binary of the last release, in place of a new build of {LAST_RELEASE}")
    arguments = parser.parse_args()
    if arguments.only == "release":
        compare_release(arguments.binary or build(ROOT), arguments.released)
        return
    tables = [arguments.only] if arguments.only else ["hearts", "command", "python"]
    if not all(map(find_spec, ["pyspiel"] + ["pgx", "cardlab"] * ("python" in tables))):
        with tempfile.TemporaryDirectory() as home:
            venv.create(home, with_pip=True)
            python = str(Path(home) / "bin" / "python")
            package = [str(ROOT)] * ("python" in tables)
            subprocess.run([python, "-m", "pip", "install", "--quiet", *OTHERS, *package], check=True)
            subprocess.run([python, __file__, *sys.argv[1:]], check=True)
        return
    if "hearts" in tables:
        compare_same_game(build(ROOT, "--example", "hearts"))
    if "command" in tables:
        compare_command(arguments.binary or build(ROOT))
    if "python" in tables:
        compare_package()


if __name__ == "__main__":
    main()
