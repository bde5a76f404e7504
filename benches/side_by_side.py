#!/usr/bin/env python3
"""Measures cardlab beside OpenSpiel in one run: python3 benches/side_by_side.py

OpenSpiel is installed into a throwaway environment. Each figure is work per CPU second on one
thread, the median of five rounds, and each round measures everything once, so that a busy spell
hits both programs alike.
"""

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
from importlib.util import find_spec
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
OPEN_SPIEL = "open_spiel==2.0.2"
ROUNDS = 5
BUDGET = 1000
CARDS = [rank + suit for rank in "A23456789TJQK" for suit in "cdhs"]

Measure = Callable[[], float]


def cpu_seconds(command: list[str], given: str = "") -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, input=given, text=True, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def tournament(cardlab: str, game: str, agent: str, hands: int, counted: str) -> float:
    """Hands or moves a second of the whole command, with its statistics and files."""
    with tempfile.TemporaryDirectory() as out:
        size = ["--hands", str(hands), "--threads", "1", "--quiet", "--out", out]
        seconds = cpu_seconds([cardlab, "tournament", game, agent, agent, *size])
        with (Path(out) / "timing.csv").open() as timing:
            return int(next(csv.DictReader(timing))[counted]) / seconds


def first_position(game: str, seed: int) -> str:
    rng = random.Random(seed)
    position: dict[str, Any] = {"game": game, "seat": 0, "seed": seed}
    if game == "pits":
        return json.dumps(position | {"dealer": 0, "hand": rng.sample([*CARDS, "Xb", "Xr"], 10)})
    face_up, *hand = rng.sample(CARDS, 5)
    while len({card[0] for card in hand}) == 1:  # With no choice there would be no search.
        face_up, *hand = rng.sample(CARDS, 5)
    return json.dumps(position | {"dealer": 1, "hand": hand, "table": [face_up]})


def search(cardlab: str, game: str, agent: str, decisions: int) -> float:
    """Rollouts or iterations a second at the default budget, with the positions' parsing."""
    positions = "".join(first_position(game, seed) + "\n" for seed in range(decisions))
    return decisions * BUDGET / cpu_seconds([cardlab, "bot", agent], positions)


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


def build() -> str:
    command = ["cargo", "build", "--release", "--locked", "--message-format=json-render-diagnostics"]
    lines = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout
    return str(next(path for line in lines.splitlines() if (path := json.loads(line).get("executable"))))


def compare(cardlab: str) -> None:
    hearts, dou_dizhu, ismcts = "Hearts games", "Dou Dizhu moves", "Hearts ISMCTS iterations"
    theirs: dict[str, Measure] = {
        hearts: lambda: random_games("hearts", 10_000, count_moves=False),
        dou_dizhu: lambda: random_games("dou_dizhu", 4_000, count_moves=True),
        ismcts: lambda: hearts_ismcts(12),
    }
    ours: dict[str, tuple[str, Measure]] = {
        "Pishti `random` hands": (hearts, lambda: tournament(cardlab, "pishti", "random", 3_000_000, "run_hands")),
        "Pishti `mc` rollouts": (hearts, lambda: search(cardlab, "pishti", "mc", 20_000)),
        "Pishti `ismcts` iterations": (ismcts, lambda: search(cardlab, "pishti", "ismcts", 1_000)),
        "Pits `random` moves": (dou_dizhu, lambda: tournament(cardlab, "pits", "random", 60_000, "run_moves")),
        "Pits `greedy` moves": (dou_dizhu, lambda: tournament(cardlab, "pits", "greedy", 200_000, "run_moves")),
        "Pits `ismcts` iterations": (ismcts, lambda: search(cardlab, "pits", "ismcts", 200)),
    }
    measures = theirs | {name: measure for name, (_, measure) in ours.items()}
    rounds = [{name: measure() for name, measure in measures.items()} for _ in range(ROUNDS)]
    rate = {name: statistics.median(figures[name] for figures in rounds) for name in measures}
    print("| cardlab | a second | OpenSpiel | a second | ratio |\n|---|---:|---|---:|---:|")
    for name, (other, _) in ours.items():
        print(f"| {name} | {rate[name]:,.0f} | {other} | {rate[other]:,.0f} | {rate[name] / rate[other]:,.1f}× |")


def main() -> None:
    """An argument names a cardlab binary to measure in place of a new release build."""
    cardlab = sys.argv[1] if len(sys.argv) > 1 else build()
    if find_spec("pyspiel"):
        compare(cardlab)
        return
    with tempfile.TemporaryDirectory() as home:
        venv.create(home, with_pip=True)
        python = str(Path(home) / "bin" / "python")
        subprocess.run([python, "-m", "pip", "install", "--quiet", OPEN_SPIEL], check=True)
        subprocess.run([python, __file__, cardlab], check=True)


if __name__ == "__main__":
    main()
