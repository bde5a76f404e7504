"""Old results are never passed off as new."""

import importlib
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

import cardlab

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

BOT = """
PLACE = {place}

def choose(position):
    return position.hand[PLACE % len(position.hand)]

def make(weights=None):
    return choose

choose.revision = 1
"""


@pytest.fixture(autouse=True)
def scratch(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[None]:
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    yield
    for name in ["player", "helper"]:
        sys.modules.pop(name, None)


def play(agent: cardlab.AgentLike, out: str | None = "run", hands: int = 10, **options: Any) -> float:  # noqa: ANN401
    results = cardlab.tournament("pishti", {"a": agent}, against="greedy", hands=hands, out=out, **options)
    return float(results.summary["margin"][0])


def margin(place: int, hands: int = 10) -> float:
    return play(lambda position: position.hand[place % len(position.hand)], None, hands)


def test_without_a_revision_a_run_is_played_again_or_needs_the_users_word() -> None:
    asked, places = [], [0]

    def agent(position: cardlab.Position) -> str:
        asked.append(position)
        return position.hand[places[0] % len(position.hand)]

    assert play(agent) == play(agent, unchanged=True) == margin(0)
    assert len(asked) == 240
    places[0] = 1
    assert play(agent) == margin(1) != margin(0)
    assert cardlab.load("run/replaced/run-1").summary["margin"][0] == margin(0)
    with pytest.raises(ValueError, match="unchanged"):
        play(agent, hands=20, extend=True)
    assert play(agent, hands=20, extend=True, unchanged=True) == margin(1, 20)


def test_two_functions_with_one_revision_are_two_agents() -> None:
    agents: list[Any] = [lambda position: position.hand[0], lambda position: position.hand[-1]]
    for agent in agents:
        agent.revision = 1
    assert [play(agent) for agent in agents] == [margin(0), margin(-1)]


def test_an_edited_module_is_a_new_agent_once_it_is_the_one_that_plays() -> None:
    Path("player.py").write_text(BOT.format(place=0))
    player = importlib.import_module("player")
    Path("player.py").write_text(BOT.format(place=-1))
    with pytest.warns(UserWarning, match="old code"):
        assert play(player.choose) == margin(0)
    importlib.reload(player)
    with pytest.raises(ValueError, match="player.py"):
        play(player.choose, hands=20, extend=True, unchanged=True)
    assert play(player.choose) == margin(-1) != margin(0)


@pytest.mark.parametrize("edited", ["player", "helper"])
def test_a_py_agent_plays_its_files_as_they_are_now(edited: str) -> None:
    Path("player.py").write_text("from helper import make")
    for place in [0, 1]:
        Path(f"{edited}.py").write_text(BOT.format(place=place))
        assert play("py:player.make") == margin(place)


def test_a_file_in_the_parameters_is_part_of_the_agent() -> None:
    Path("player.py").write_text(BOT.format(place=0))
    Path("model.bin").write_text("old")
    play("py:player.make:weights=model.bin")
    play("py:player.make:weights=model.bin", hands=12, extend=True)
    Path("model.bin").write_text("new")
    with pytest.raises(ValueError, match="model.bin"):
        play("py:player.make:weights=model.bin", hands=14, extend=True, unchanged=True)


def test_each_experiment_has_the_modules_of_its_own_folder() -> None:
    Path("player.py").write_text(BOT.format(place=2))
    users_own = importlib.import_module("player")
    for place, folder in enumerate(map(Path, ["a", "b", "c"])):
        folder.mkdir()
        (folder / "study.toml").write_text('game = "pishti"\nagents = ["py:player.make", "greedy"]\nhands = 10\n')
        if folder.name != "c":
            (folder / "player.py").write_text("from helper import make")
            (folder / "helper.py").write_text(BOT.format(place=place))
    for place, folder in [(0, "a"), (1, "b"), (0, "a")]:
        summary = cardlab.run(f"{folder}/study.toml", allow_exec=True).summary
        assert summary["margin"][0] == margin(place)
    assert sys.modules.pop("player") is users_own
    Path("player.py").unlink()
    with pytest.raises(ModuleNotFoundError):
        cardlab.run("c/study.toml", allow_exec=True)


def test_a_script_may_change_how_its_run_goes_on_but_not_its_agent() -> None:
    def status(place: int, options: str) -> int:
        call = f'cardlab.tournament("pishti", [choose, "greedy"], out="run", {options})'
        Path("script.py").write_text(f"import cardlab\n{BOT.format(place=place)}\n{call}")
        return subprocess.run([sys.executable, "script.py"], capture_output=True, check=False).returncode

    assert status(0, "hands=2") == status(0, "hands=4, extend=True") == 0
    assert status(1, "hands=6, extend=True") == 1


def test_rows_are_those_of_their_own_run() -> None:
    def run(seed: int) -> cardlab.Results:
        return cardlab.tournament(
            "pishti", ["greedy", "random"], hands=4, seed=seed, out="run", per_game=True, force=True
        )

    earlier = [run(1), cardlab.load("run")]
    assert len(run(2).games) == 8
    for results in earlier:
        for name in ["games", "report"]:
            with pytest.raises(ValueError, match="later run"):
                getattr(results, name)


def test_rows_follow_a_run_that_is_moved_aside() -> None:
    def run(place: int) -> cardlab.Results:
        agents = {"a": lambda position: position.hand[place]}
        return cardlab.tournament("pishti", agents, against="greedy", hands=10, out="run", per_game=True)

    for results in [run(0), run(-1)]:
        points = results.games.query("agent == 'a'")["points"].mean()
        assert points == pytest.approx(results.summary["points"][0])


def test_load_reads_the_runs_files_alone_and_checks_them() -> None:
    play("random")
    Path("run/notes.csv").write_bytes(b"\xff\xfe")
    Path("run/games.csv").write_text("mine\n")
    summary = Path("run/summary.csv")
    summary.write_bytes(summary.read_bytes().replace(b"\n", b"\r\n"))
    assert not {"notes", "games"} & set(cardlab.load("run").names)
    summary.write_text(summary.read_text().replace("greedy", "expert"))
    with pytest.raises(ValueError, match="summary.csv.*changed"):
        cardlab.load("run")
