"""A program that follows the Python manual of version 0.2.0, with the figures that it gave.

It is never edited, and must keep passing. It runs in a copy of its folder. Nothing here depends on
the decks of an environment or on an agent's own stream, which may change.
"""

import copy
import gzip
import json
import pickle
import subprocess
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import pytest
from numpy.typing import NDArray

import cardlab


def margins(results: cardlab.Results) -> list[float]:
    return [float(margin) for margin in results.summary["margin"]]


def matcher(position: cardlab.Position) -> str:
    cards, pile = position.legal_moves(), position.to_dict()["pile"]
    matches = [card for card in cards if pile and card[0] == pile[-1][0]]
    return (matches or cards)[0]


def by_seed(position: cardlab.Position) -> str:
    moves = position.legal_moves()
    return moves[position.seed % len(moves)]


def highest(observations: NDArray[np.int8], masks: NDArray[np.bool_]) -> NDArray[Any]:
    assert len(observations) == len(masks)
    return np.asarray(masks * np.arange(1, masks.shape[1] + 1) ** 4)


class Last:
    def choose(self, position: cardlab.Position) -> str:
        return position.legal_moves()[-1]


def searcher(worlds: int = 20, rollout: str = "greedy") -> Callable[[cardlab.Position], str]:
    player = cardlab.agent(rollout)

    def choose(position: cardlab.Position) -> str:
        totals = dict.fromkeys(position.short_list(), 0.0)
        for seed in range(position.seed, position.seed + worlds if len(totals) > 1 else 0):
            world = position.sample(seed)
            for move in totals:
                trial = world.copy()
                trial.play(move)
                if trial.hand_number == world.hand_number:
                    player.finish_hand(trial, seed=seed)
                totals[move] += trial.margins[position.seat]
        return max(totals, key=totals.__getitem__)

    return choose


def command(*words: str) -> None:
    subprocess.run([sys.executable, "-m", "cardlab", *words], check=True)


def test_matches() -> None:
    match = cardlab.Match("pits", seed=1, deal=0, unit="game", rules={"target": 5})
    counter = cardlab.agent("counter")
    while not match.is_over:
        assert match.to_move == match.position().seat and match.winner is None
        match.play(counter.choose(match.position(), seed=1))
    assert match.scores == [3, 0, 6, 0, 0] and match.margins == [1.5, -2.25, 5.25, -2.25, -2.25]
    assert (match.winner, match.hand_number, len(match.moves)) == (2, 2, 59)
    logged = cardlab.Match.from_log(match.to_log())
    assert (logged.decks, logged.scores, logged.to_move) == (match.decks, match.scores, None)

    hand = cardlab.Match("pishti", decks=cardlab.Match("pishti", seed=1).decks)
    assert hand.hands == [["6h", "Kd", "Ac", "2c"], ["6s", "7d", "Qd", "Qs"]]
    with pytest.raises(ValueError, match="Qd"):
        hand.play("Qd")
    copies = [hand.copy(), copy.deepcopy(hand), pickle.loads(pickle.dumps(hand))]
    assert counter.play(hand) == hand.moves[0]
    assert all(other.moves == [] and other.legal_moves() == ["6h", "Kd", "Ac", "2c"] for other in copies)
    counter.finish_hand(hand)
    assert hand.is_over and len(hand.moves) == 48


def test_positions() -> None:
    layout, position = cardlab.encoding("pishti"), cardlab.Match("pishti", seed=1).position()
    assert position.hand == ["6h", "Kd", "Ac", "2c"] == position.legal_moves() == position.short_list()
    assert list(position.observation()[layout.fields["hand"]]) == [0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1, 1, 0, 1, 0]
    assert (position.action_of("6h"), layout.actions[3], position.move_of(3)) == (3, "6", "6h")
    assert list(np.flatnonzero(position.mask())) == [3, 10, 11, 13]
    assert (position.seat, position.moves, len(position.unseen)) == (0, [], 47)
    assert {position: 1}[pickle.loads(pickle.dumps(position))] == 1
    assert cardlab.Position.from_dict(position.to_dict()) == copy.copy(position)
    assert position.sample(3).position(0).hand == position.hand
    assert position.sample(3).hands == [["6h", "Kd", "Ac", "2c"], ["3c", "7c", "8h", "Td"]]
    layouts = [cardlab.encoding(game) for game in ["pishti", "pishti-teams", "pits"]]
    assert [(each.version, each.size, len(each.actions), len(each.fields)) for each in layouts] == [
        (1, 261, 15, 18),
        (1, 401, 15, 18),
        (1, 536, 521, 24),
    ]

    for line in Path("positions.jsonl").read_text().splitlines():
        fields = json.loads(line)
        read = cardlab.Position.from_dict(fields).to_dict()
        assert read["legal"] and ("legal" not in fields or fields.items() <= read.items())


def test_agents() -> None:
    position = cardlab.Match("pishti", seed=1).position()
    best = cardlab.agent("mc:rollouts=100").rate(position, seed=1)[0]
    assert (best.move, best.value) == ("6h", 4.0)
    chances = cardlab.agent("learned").chances(position)
    assert chances is not None and sum(chances.values()) == pytest.approx(1)
    assert cardlab.agent(Last()).choose(position) == "2c"


def test_a_tournament_of_each_kind_of_agent_and_its_log() -> None:
    first = cardlab.tournament("pishti", {"matcher": matcher}, against=["random"], hands=1000)
    assert "+9.01 (+8.15 to +9.87)" in str(first) and "matcher" in first.verdict

    agents: dict[str, cardlab.AgentLike] = {"any": by_seed, "high": cardlab.Policy(highest), "c": "counter"}
    agents |= {"last": Last(), "few": cardlab.Policy(highest, batch=3, revision=2), "search": searcher(2)}
    results = cardlab.tournament(
        "pishti", agents, against=["greedy"], hands=20, out="runs/python", log=True, per_game=True, fresh_deals=True
    )
    assert margins(results) == [-8.7, 8.7, -12.2, 12.2, 3.95, -3.95, -12.2, 12.2, -12.2, 12.2, -3.8, 3.8]
    assert (results.summary["margin_low"] < results.summary["margin_high"]).all()
    assert results.report is not None and results.report.name == "report.html"
    loaded = cardlab.load("runs/python")
    for name in ["summary", "seats", "ratings", "comparisons", "margins", "agents", "timing", "games"]:
        assert getattr(loaded, name).equals(getattr(results, name)) and len(getattr(loaded, name)) > 0

    batches = list(cardlab.read_log("runs/python", label="c", batch_size=400))
    assert [len(batch.actions) for batch in batches] == [400, 80]
    batch = batches[0]
    assert batch.observations.shape == (400, 261) and batch.masks[range(400), batch.actions].all()
    sums = [batch.actions, batch.outcomes, batch.exact, batch.seats, batch.hands, batch.games, batch.groups % 10]
    assert [int(np.asarray(column).sum()) for column in sums] == [2513, 896, 400, 192, 0, 19456, 1592]
    Path("log.jsonl.gz").write_bytes(gzip.compress(Path("runs/python/log.jsonl").read_bytes()))
    assert (next(cardlab.read_log("log.jsonl.gz", label="c", batch_size=400)).groups == batch.groups).all()


def test_the_flags_are_keywords() -> None:
    swept = cardlab.tournament(
        "pishti-teams",
        ["mc:rollouts={N}"],
        against=["safest"],
        partner="greedy",
        vary={"N": [4, 8]},
        rules={"target": 30},
        games=4,
        seed=9,
        threads=2,
    )
    assert margins(swept) == [-19.75, 19.75, -17.25, 17.25]
    assert margins(cardlab.tournament("pits", [by_seed, "greedy"], mixed=True, hands=10)) == [-0.65, 0.65]
    tested = cardlab.tournament("pishti", ["counter", "random"], sprt=(0, 5), hands=20_000)
    assert list(tested.sprt["verdict"]) == ["h1"]
    assert "aivat_margin" in cardlab.tournament("pishti", ["learned", "greedy"], hands=4, aivat=True).summary
    assert "Seats" in str(cardlab.tournament("pishti", [matcher], self_play=True, hands=4, description="Seats"))
    for index in range(2):
        cardlab.tournament("pishti", ["counter", "random"], hands=8, shard=(index, 2), out="runs/parts")
    command("merge", "runs/parts")
    assert margins(cardlab.load("runs/parts")) == [8.875, -8.875]
    assert margins(cardlab.run("teams.toml")) == margins(cardlab.load("teams"))


def test_a_run_goes_on_after_an_exception_and_never_blends_revisions() -> None:
    calls = []

    def frail(position: cardlab.Position) -> str:
        calls.append(position)
        if len(calls) == 200:
            raise ZeroDivisionError
        return matcher(position)

    def play(hands: int = 20, force: bool = False, extend: bool = False) -> list[float]:
        agents = {"it": frail}
        return margins(
            cardlab.tournament(
                "pishti", agents, against=["random"], hands=hands, out="runs/frail", force=force, extend=extend
            )
        )

    frail.revision = 1  # type: ignore[attr-defined]
    with pytest.raises(ZeroDivisionError):
        play()
    finished = play()
    assert finished == margins(cardlab.tournament("pishti", [matcher], against=["random"], hands=20))
    asked = len(calls)
    assert play() == finished and len(calls) == asked
    longer = play(30, extend=True)
    frail.revision = 2  # type: ignore[attr-defined]
    with pytest.raises(ValueError, match="revision"):
        play(30)
    assert play(30, force=True) == longer

    with pytest.raises(ValueError, match="shape"):
        cardlab.tournament("pishti", [cardlab.Policy(lambda observations, masks: masks[:, 1:]), "random"], hands=2)


def test_the_command_line_names_a_factory() -> None:
    agent = "py:program.searcher:worlds={1,2}"
    command("tournament", "pishti", agent, "--against", "greedy", "--hands", "4", "--out", "runs/named")
    command("reproduce", "runs/named", "--allow-exec")
    assert margins(cardlab.load("runs/named")) == [-5.0, 5.0, -9.0, 9.0]


def test_many_games_at_once() -> None:
    env = cardlab.VectorEnv("pishti", 64, seed=1)
    step, rng = env.reset(), np.random.default_rng(1)
    assert [(array.shape, str(array.dtype)) for array in [step.observations, step.masks, step.seats]] == [
        ((64, 261), "int8"),
        ((64, 15), "bool"),
        ((64,), "int64"),
    ]
    with pytest.raises(ValueError, match="game 0"):
        env.step(np.argmin(step.masks, axis=1))
    for _ in range(48):
        assert not step.done.any() and (step.winners == -1).all() and not step.rewards.any()
        step = env.step(np.argmax(step.masks * rng.random(step.masks.shape), axis=1))
    assert step.done.all() and step.rewards.shape == (64, 2) and step.rewards.any() and step.rewards.sum() == 0
    assert list(step.deals) == list(range(64, 128))

    def rewards(threads: int) -> list[float]:
        env = cardlab.VectorEnv(
            "pishti-teams",
            8,
            opponent="counter",
            partner="greedy",
            skip_forced=True,
            unit="game",
            rules={"target": 30},
            threads=threads,
        )
        step: cardlab.Step = env.reset()
        total = np.zeros(8)
        for _ in range(100):
            assert (step.masks.sum(axis=1) > 1).all() and list(step.seats) == [0, 1, 2, 3] * 2
            step = env.step(step.masks.argmax(axis=1))
            total += step.rewards[range(8), step.seats]
        return list(total)

    assert rewards(1) == rewards(4) and sum(rewards(1)) < 0


def test_pettingzoo() -> None:
    table = cardlab.pettingzoo.env("pits", rules={"pass_locks": True}, unit="hand", reward="win")
    table.reset(seed=1)
    with pytest.raises(ValueError):
        table.step(int(table.last()[0]["action_mask"].argmin()))
    rewards = {}
    for player in table.agent_iter():
        observation, rewards[player], is_over, _, _ = table.last()
        assert observation["observation"].shape == (536,)
        table.step(None if is_over else int(observation["action_mask"].argmax()))
    assert sorted(rewards) == [f"player_{seat}" for seat in range(5)]
    assert sorted(rewards.values()) == [-0.25, -0.25, -0.25, -0.25, 1]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("Pishti", {"opponent": matcher, "seat": 1}),
        ("PishtiTeams", {"opponent": "counter", "partner": "greedy", "unit": "game", "rules": {"target": 30}}),
        ("Pits", {"reward": "win"}),
    ],
)
def test_gymnasium(name: str, options: dict[str, Any]) -> None:
    env: Any = gymnasium.make(f"cardlab/{name}-v0", **options)

    def episode(seed: int | None) -> list[object]:
        observation, _ = env.reset(seed=seed)
        seen = [observation.tolist()]
        is_over = False
        while not is_over:
            _, reward, is_over, _, _ = env.step(env.unwrapped.action_masks().argmax())
            seen.append(reward)
        return seen

    assert episode(1) == episode(1) != episode(None)

    env = gymnasium.make(f"cardlab/{name}-v0", forfeit=-500, **options)
    env.reset(seed=1)
    with warnings.catch_warnings(action="ignore"):
        assert env.step(env.unwrapped.action_masks().argmin())[1:3] == (-500, True)
    env = gymnasium.make(f"cardlab/{name}-v0", forfeit=None, **options)
    env.reset(seed=1)
    with pytest.raises(ValueError):
        env.step(env.unwrapped.action_masks().argmin())
