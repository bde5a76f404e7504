"""No agent learns another seat's cards, and no two share their chance."""

import copy
import functools
import os
import pickle
import random
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import pytest

import cardlab


class Diarist:
    """Fails if it is asked for two seats, or in two games."""

    def __init__(self) -> None:
        self.seats: set[int] = set()
        self.turns: list[int] = []

    def choose(self, position: cardlab.Position) -> str:
        self.seats.add(position.seat)
        self.turns.append(len(position.moves))
        assert self.seats == {position.seat}
        assert self.turns == list(range(position.seat, len(position.moves) + 1, 4))
        return position.legal_moves()[0]

    __call__ = choose


def diarist() -> Diarist:
    return Diarist()


BATCHED = cardlab.Policy(lambda _, masks: masks)


@pytest.mark.parametrize("rival", ["greedy", BATCHED])
@pytest.mark.parametrize(
    "agent", [Diarist(), Diarist().choose, functools.partial(Diarist.choose, Diarist()), f"py:{__name__}.diarist"]
)
def test_each_seat_of_each_game_has_its_own_copy(agent: cardlab.AgentLike, rival: cardlab.AgentLike) -> None:
    cardlab.tournament("pishti-teams", [agent], against=[rival], hands=12, threads=2)


@pytest.mark.parametrize("source", [Diarist(), f"py:{__name__}.diarist"])
def test_so_it_is_in_a_loop_and_in_gymnasium(source: cardlab.AgentLike) -> None:
    agent = cardlab.agent(source)
    for deal in range(3):
        agent.finish_hand(cardlab.Match("pishti-teams", deal=deal))
        match = cardlab.Match("pishti-teams", deal=deal)
        while not match.is_over:
            match.play(agent.choose(match.position()))
    env: Any = gymnasium.make("cardlab/PishtiTeams-v0", opponent=source, seat=1)
    for steps in [0, 0, 24, 3, 24]:
        env.reset(seed=1)
        for _ in range(steps):
            env.step(env.unwrapped.action_masks().argmax())


def test_a_copy_remembers_from_hand_to_hand_of_its_game() -> None:
    counts = []

    class Tallier:
        count = 0

        def choose(self, position: cardlab.Position) -> str:
            self.count += 1
            counts.append(self.count)
            return position.hand[0]

    match, agent = cardlab.Match("pishti", unit="game"), cardlab.agent(Tallier())
    while not match.is_over:
        agent.play(match)
    assert max(counts) == 24 * (match.hand_number + 1) > 24


def test_what_cannot_be_copied_is_refused_unless_it_is_shared() -> None:
    class Guarded:
        def __init__(self) -> None:
            self.lock = threading.Lock()
            self.seen: list[int] = []

        def choose(self, position: cardlab.Position) -> str:
            self.seen.append(position.seat)
            return position.hand[0]

    def calls_seen(agent: Guarded) -> int:
        cardlab.tournament("pishti", [agent.choose, "greedy"], hands=2)
        return len(agent.seen)

    with pytest.raises(TypeError, match="cannot be copied.*lock.*cardlab.shared"):
        calls_seen(Guarded())
    assert calls_seen(cardlab.shared(Guarded())) == 48
    agent = Guarded()
    cardlab.shared(agent.lock)
    assert calls_seen(agent) == 0
    cardlab.shared(agent.seen)
    assert calls_seen(agent) == 48


class Dicer:
    def __init__(self, dice: object, throw: Callable[[Any, cardlab.Position], object]) -> None:
        self.dice = dice
        self.throw = throw

    def choose(self, position: cardlab.Position) -> str:
        self.throw(self.dice, position)
        return position.hand[0]


@pytest.mark.parametrize("dice", [random.Random(1), np.random.default_rng(1), np.random.RandomState(1)])
def test_copies_draw_their_own_numbers_and_a_run_repeats(dice: object) -> None:
    def throws(threads: int) -> list[float]:
        thrown = []
        agent = Dicer(dice, lambda dice, _: thrown.append(dice.random()))
        cardlab.tournament("pishti", [agent, "greedy"], hands=10, threads=threads)
        return sorted(thrown)

    assert throws(1) == throws(3)
    assert len(set(throws(1))) == 240


def draws(agent: cardlab.Agent) -> str:
    position = cardlab.Match("pishti").position()
    return "".join(agent.choose(position) for _ in range(40))


def test_agents_that_an_agent_consults_differ_and_repeat() -> None:
    def answers(threads: int) -> list[str]:
        heard: list[str] = []
        panel = [cardlab.agent("random"), cardlab.agent("random")]
        agent = Dicer(panel, lambda panel, _: heard.extend(map(draws, panel)))
        cardlab.tournament("pishti", [agent, "greedy"], hands=2, threads=threads)
        return sorted(heard)

    assert answers(1) == answers(2)
    assert len(set(answers(1))) == 96


def test_no_two_agents_share_a_stream() -> None:
    first = cardlab.agent("random")
    pickled = pickle.dumps(first)
    copies = [copy.copy(first), copy.deepcopy(first), pickle.loads(pickled), pickle.loads(pickled)]
    assert len({draws(agent) for agent in [first, cardlab.agent("random"), *copies]}) == 6
    assert draws(cardlab.agent("random", seed=4)) == draws(cardlab.agent("random", seed=4))


FORKING = """
import os, cardlab

def show(agent):
    position = cardlab.Match("pishti").position()
    print("".join(agent.choose(position) for _ in range(40)), flush=True)

early = cardlab.agent("random")
show(early)
for _ in range(2):
    if os.fork() == 0:
        show(early)
        show(cardlab.agent("random"))
        os._exit(0)
    os.wait()
show(early)
show(cardlab.agent("random"))
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it forks")
def test_forks_have_their_own_streams_and_a_script_repeats() -> None:
    first, second = (subprocess.check_output([sys.executable, "-c", FORKING]) for _ in range(2))
    assert first == second
    assert len(set(first.split())) == 7


BOT = """
import json, os, sys
for line in sys.stdin:
    print(os.getpid(), file=open(f"{os.getppid()}.asked", "a"), flush=True)
    print(json.dumps({"move": json.loads(line)["legal"][0]}), flush=True)
"""
PARENT = """
import os, shlex, sys, cardlab
bot, position = cardlab.agent(f"exec:{shlex.quote(sys.executable)} bot.py"), cardlab.Match("pishti").position()
bot.choose(position)
if os.fork() == 0:
    bot.choose(position)
    sys.exit()
assert os.wait()[1] == 0
bot.choose(position)
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it forks")
def test_a_fork_starts_its_own_bot_and_leaves_its_parents(tmp_path: Path) -> None:
    (tmp_path / "bot.py").write_text(BOT)
    subprocess.run([sys.executable, "-c", PARENT], cwd=tmp_path, check=True)
    child, parent = sorted((file.read_text().split() for file in tmp_path.glob("*.asked")), key=len)
    assert parent[0] == parent[1] != child[0]
