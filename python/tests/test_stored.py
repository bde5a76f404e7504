"""What a release wrote still opens, and the program that follows its manual still runs."""

import json
import runpy
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest

import cardlab

STORED = Path(__file__).resolve().parents[2] / "tests" / "stored"
FINISHED = sorted(str(path.parent.relative_to(STORED)) for path in STORED.rglob("summary.csv"))


@pytest.fixture
def release(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(shutil.copytree(STORED / "0.2.0", tmp_path / "0.2.0"))


def python(*words: str) -> None:
    subprocess.run([sys.executable, "-m", *words], check=True)


def play(out: str, revision: int | None, hands: int = 12, **options: Any) -> cardlab.Results:  # noqa: ANN401
    agent = runpy.run_path("mine.py")["nth"]()
    if revision is not None:
        agent.revision = revision
    return cardlab.tournament("pishti", {"mine": agent}, against=["greedy"], hands=hands, out=out, **options)


@pytest.mark.usefixtures("release")
def test_the_program_of_0_2_0_passes() -> None:
    python("pytest", "--quiet", "program.py")


@pytest.mark.parametrize("name", FINISHED)
def test_a_finished_run_loads(name: str) -> None:
    results = cardlab.load(STORED / name)
    for sheet in (STORED / name).glob("*.csv"):
        assert len(getattr(results, sheet.stem)) == len(sheet.read_text(encoding="utf-8").splitlines()) - 1


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", ["0.1.0/finished", "0.1.0-pits-log/finished", "0.2.0/teams", "0.2.0/self-play"])
def test_a_log_has_a_row_for_each_move(name: str) -> None:
    games = map(json.loads, (STORED / name / "log.jsonl").read_text(encoding="utf-8").splitlines())
    moves = sum(len(hand["moves"]) for game in games for hand in game["hands"])
    assert sum(len(batch.actions) for batch in cardlab.read_log(STORED / name)) == moves


@pytest.mark.usefixtures("release")
def test_a_run_of_a_function_gives_its_figures_again() -> None:
    stored = cardlab.load("function").summary
    assert play("function", None).summary["margin"].equals(stored["margin"])


@pytest.mark.usefixtures("release")
def test_a_run_of_a_function_with_a_revision_goes_on_and_extends() -> None:
    stored = cardlab.load("revised").summary
    counts: list[int] = []
    finished = play("revised-stopped", 2, progress=lambda played, total: counts.append(played))
    assert counts[0] > 0 and finished.summary["margin"].equals(stored["margin"])
    assert play("revised", 2, 16, extend=True).summary.equals(play("whole", 2, 16).summary)


@pytest.mark.usefixtures("release")
def test_a_run_of_a_factory_reproduces() -> None:
    python("cardlab", "reproduce", "factory", "--allow-exec")
