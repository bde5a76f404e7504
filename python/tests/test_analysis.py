"""compare, review, exploit and solve."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.typing import NDArray

import cardlab


def test_runs_are_compared_from_memory_and_from_folders(tmp_path: Path) -> None:
    def play(agent: str, out: Path | None = None, seed: int = 1) -> cardlab.Results:
        return cardlab.tournament("pishti", {"mine": agent}, against="greedy", hands=200, out=out, seed=seed)

    old, new = play("random", tmp_path / "old"), play("safest")
    frame = cardlab.compare(old, new)
    within = cardlab.tournament("pishti", ["safest", "random"], against="greedy", hands=200).comparisons
    assert frame[["difference", "low", "high"]].equals(within[["difference", "low", "high"]])
    assert frame.paired.all() and "Stronger in run 2" in frame.attrs["verdict"]
    for same in (tmp_path / "old", cardlab.load(tmp_path / "old"), pickle.loads(pickle.dumps(old))):
        assert cardlab.compare(same, new).low.equals(frame.low)
    assert not cardlab.compare(old, play("safest", seed=2)).paired.any()
    with pytest.raises(ValueError, match="two runs"):
        cardlab.compare(new)
    with pytest.raises(ValueError, match="manifest.json"):
        cardlab.compare(old, tmp_path)


def test_a_run_is_compared_with_the_one_that_it_replaced(tmp_path: Path) -> None:
    inner = [cardlab.agent("random"), cardlab.agent("safest")]
    agents = {"mine": lambda position: inner[0](position), "greedy": "greedy"}
    cardlab.tournament("pishti", agents, hands=60, out=tmp_path)
    del inner[0]
    with pytest.warns(UserWarning, match="kept in"):
        frame = cardlab.compare(cardlab.tournament("pishti", agents, hands=60, out=tmp_path))
    assert list(frame.agent) == ["mine"] and frame.low[0] > 0 and frame.paired[0]


def test_a_review_has_the_rows_of_its_file(tmp_path: Path) -> None:
    results = cardlab.tournament("pishti", {"NA": "random", "g": "greedy"}, hands=2, out=tmp_path / "run", log=True)
    frame = cardlab.review(results, label="NA", agent="mc:rollouts=8")
    assert len(frame) == 36 and set(frame.agent) == {"NA"}
    kept = cardlab.review(tmp_path / "run" / "log.jsonl", label="NA", agent="mc:rollouts=8", out=tmp_path / "review")
    assert kept.equals(frame) and (tmp_path / "review" / "review.html").is_file()
    with pytest.raises(ValueError, match="nobody"):
        cardlab.review(results, agent="nobody")


def test_solve_takes_a_position_or_its_fields() -> None:
    match = cardlab.Match("pishti")
    while len(match.moves) < 40:
        match.play(match.legal_moves()[0])
    frame = cardlab.solve(match.position())
    assert sorted(frame.move) == sorted(match.legal_moves()) and frame.probability.sum() == pytest.approx(1)
    assert frame.equals(cardlab.solve(match.position().to_dict()))
    assert cardlab.solve(match.position(), iterations=1).exploitability[0] > frame.exploitability[0]
    with pytest.raises(ValueError, match="no solver"):
        cardlab.solve(cardlab.Match("pits").position())


class Broken:
    def choose(self, position: cardlab.Position) -> str:
        return position.legal_moves()[0]

    def chances(self, position: cardlab.Position) -> dict[str, float]:
        return {self.choose(position): 1 / (len(position.moves) == 0)}


def test_a_best_response_asks_a_policy_in_batches_and_an_object_for_its_chances() -> None:
    sizes = []

    def highest(_: NDArray[np.int8], masks: NDArray[np.bool_]) -> NDArray[np.bool_]:
        sizes.append(len(masks))
        return np.asarray(masks & (masks.cumsum(axis=1) == masks.sum(axis=1, keepdims=True)))

    frame = cardlab.exploit("pishti", cardlab.Policy(highest), hands=1)
    assert list(frame["round"]) == [*"123456", "all"] and frame.exact.all() and frame.exploitability.iloc[-1] > 3
    assert np.mean(sizes) > 5
    for agent in (Broken(), cardlab.Policy(lambda *_: 1 / 0)):
        with pytest.raises(ZeroDivisionError):
            cardlab.exploit("pishti", agent)


def test_other_agents_meet_an_attacker() -> None:
    frame = cardlab.exploit("pishti-teams", lambda position: position.legal_moves()[0], percent=1, hands=100)
    assert list(frame["round"]) == ["all"] and not frame.exact[0] and frame.low[0] > 0
