"""Tournaments with agents in Python."""

import itertools
import signal
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from numpy.typing import NDArray

import cardlab


def by_seed(position: cardlab.Position) -> str:
    moves = position.legal_moves()
    return moves[position.seed % len(moves)]


def uneven(observations: NDArray[np.int8], masks: NDArray[np.bool_]) -> NDArray[np.float64]:
    return 1.0 + observations[:, :1] + np.arange(masks.shape[1]) % 3


@pytest.mark.parametrize("game", cardlab.GAMES)
def test_results_depend_on_neither_batches_nor_threads(game: str) -> None:
    sizes = []

    def counted(observations: NDArray[np.int8], masks: NDArray[np.bool_]) -> NDArray[np.float64]:
        sizes.append(len(masks))
        return uneven(observations, masks)

    def margins(batch: int, threads: int) -> str:
        agents: dict[str, cardlab.AgentLike] = {"policy": cardlab.Policy(counted, batch=batch), "function": by_seed}
        return cardlab.tournament(game, agents, against=["greedy"], hands=60, threads=threads).margins.to_csv()

    whole = margins(4096, 1)
    assert max(sizes) == 60
    assert whole == margins(1, 1) == margins(7, 3)


def test_a_policy_is_asked_only_about_choices_and_in_full_batches() -> None:
    sizes = []

    def counted(_: NDArray[np.int8], masks: NDArray[np.bool_]) -> NDArray[np.bool_]:
        assert masks.sum(axis=1).min() > 1
        sizes.append(len(masks))
        return masks

    cardlab.tournament("pits", cardlab.Policy(counted), against="random", hands=800, threads=8)
    assert max(sizes) == 100
    assert np.median(sizes) > 50


def test_a_function_and_a_policy_can_play_as_a_built_in_agent_does() -> None:
    safest, fields = cardlab.agent("safest"), cardlab.encoding("pishti").fields
    wrapped = cardlab.tournament("pishti", {"a": lambda position: safest.choose(position), "b": "safest"}, hands=100)
    assert wrapped.summary["margin"].tolist() == [0, 0]

    def matcher(observations: NDArray[np.int8], masks: NDArray[np.bool_]) -> NDArray[np.float64]:
        return 1e-9 + np.pad(observations[:, fields["top"]], ((0, 0), (0, 2)))

    summary = cardlab.tournament("pishti", cardlab.Policy(matcher), against="random", hands=2000).summary
    assert summary["agent"][0] == "matcher"
    assert summary["margin_low"][0] > 3


def test_a_folder_has_the_report_and_labels_stay_text(tmp_path: Path) -> None:
    agents: dict[str, cardlab.AgentLike] = {"NA": by_seed, "1.10": "greedy"}
    results = cardlab.tournament("pishti", agents, games=10, rules={"target": 30}, out=tmp_path, per_game=True)
    assert set(results.summary["agent"]) == set(results.games["agent"]) == {"NA", "1.10"}
    assert results.report == tmp_path / "report.html"
    assert "No command can play this run again" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "1.10" in results.verdict
    assert cardlab.load(tmp_path).summary.equals(results.summary)
    with pytest.raises(AttributeError, match="summary"):
        _ = results.sumary


def test_the_flags_pass_through(tmp_path: Path) -> None:
    results = cardlab.tournament(
        "pishti-teams",
        ["mc:rollouts={N}"],
        vary={"N": [8, 16]},
        against=["greedy"],
        partner=by_seed,
        fresh_deals=True,
        hands=8,
        out=tmp_path,
        log=True,
    )
    assert results.summary["agent"].nunique() >= 2
    log = (tmp_path / "log.jsonl").read_text()
    assert all(label in log for label in ["mc:rollouts=8", "mc:rollouts=16", "by_seed"])
    assert len({tuple(cardlab.Match.from_log(line).decks[0]) for line in log.splitlines()}) == 8


def test_an_exception_comes_back_whole_and_the_run_goes_on(tmp_path: Path) -> None:
    calls = itertools.count()

    def fragile(position: cardlab.Position) -> str:
        if next(calls) == 3000:
            raise ZeroDivisionError("out of luck")
        return by_seed(position)

    def play(out: Path | None) -> cardlab.Results:
        agents: dict[str, cardlab.AgentLike] = {"a": fragile, "b": "random"}
        return cardlab.tournament("pishti", agents, hands=200, out=out, unchanged=True, threads=1)

    with pytest.raises(ZeroDivisionError, match="out of luck") as caught:
        play(tmp_path)
    assert traceback.extract_tb(caught.tb)[-1].name == "fragile"
    assert "failed on deal" in caught.value.__notes__[0]
    resumed = play(tmp_path)
    assert next(calls) < 3000 + 200 * 24
    assert resumed.margins.equals(play(None).margins)


def test_ctrl_c_keeps_what_was_played(tmp_path: Path) -> None:
    def play(progress: Callable[[int, int], object]) -> None:
        cardlab.tournament("pishti", ["greedy", "random"], hands=10**12, out=tmp_path, progress=progress)

    def interrupt_soon(played: int, _: int) -> None:
        if played:
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt) as caught:
        play(interrupt_soon)
    assert str(tmp_path) in caught.value.__notes__[0]
    with pytest.raises(SystemExit) as caught_again:
        play(lambda played, _: sys.exit(played))
    assert caught_again.value.code not in (0, None)


def spoilt(value: float) -> cardlab.Policy:
    return cardlab.Policy(lambda _, masks: np.where(np.arange(len(masks))[:, None] == 3, value, masks))


@pytest.mark.parametrize(
    ("agent", "kind", "why"),
    [
        (spoilt(np.nan), ValueError, "game 3 of the batch.*nan"),
        (spoilt(np.inf), ValueError, "game 3 of the batch.*inf"),
        (spoilt(-1), ValueError, "game 3 of the batch.*-1"),
        (spoilt(0), ValueError, "game 3 of the batch.*add up to 0"),
        (cardlab.Policy(lambda _, masks: ~masks), ValueError, "game 0 of the batch"),
        (cardlab.Policy(lambda _, masks: masks.argmax(axis=1)), ValueError, "shape"),
        (cardlab.Policy(lambda _, masks: None), TypeError, "NoneType"),
        (lambda _: "Xb", ValueError, "Xb.*not held"),
        (lambda _: 3, TypeError, "str"),
        (3, TypeError, "an agent is"),
    ],
)
def test_a_bad_answer_is_an_ordinary_exception(agent: Any, kind: type[Exception], why: str) -> None:  # noqa: ANN401
    with pytest.raises(kind, match=why):
        cardlab.tournament("pishti", {"bad": agent, "g": "greedy"}, hands=20, threads=1)


def test_a_random_move_can_make_up_for_a_fault(tmp_path: Path) -> None:
    def fails_on_the_last_card(position: cardlab.Position) -> str:
        return "pass" if len(position.hand) == 1 else position.hand[0]

    agents: dict[str, cardlab.AgentLike] = {"bad": fails_on_the_last_card, "good": "counter"}
    results = cardlab.tournament(
        "pishti", agents, against="greedy", hands=40, on_fault="random", out=tmp_path, log=True
    )
    assert results.summary["faults"][0] == 40 * 6
    assert "cardlab tournament" not in str(results)
    with pytest.warns(cardlab.RepeatedHandsWarning):
        assert sum(len(batch.actions) for batch in cardlab.read_log(tmp_path, label="bad")) == 40 * 18


def test_aivat_narrows_the_margin_of_a_function() -> None:
    agents = {"first": lambda position: position.hand[0]}
    row = cardlab.tournament("pishti", agents, against=["learned"], hands=60, aivat=True).summary.iloc[0]
    assert row["aivat_margin_high"] < 0
    assert row["aivat_margin_high"] - row["aivat_margin_low"] < 0.7 * (row["margin_high"] - row["margin_low"])
