"""The command that the package installs, and the examples."""

import subprocess
import sys
from pathlib import Path

import pytest

import cardlab

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
AGENTS = """
import numpy as np
import cardlab

def tilted(tilt=1.0, name="1"):
    assert isinstance(name, str)
    return cardlab.Policy(lambda observations, masks: masks * tilt ** np.arange(masks.shape[1]))

def broken():
    return lambda position: {}["no such key"]
"""


def command(folder: Path, *arguments: str, status: int = 0) -> str:
    done = subprocess.run(
        [sys.executable, "-m", "cardlab", *arguments], cwd=folder, capture_output=True, text=True, check=False
    )
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


def test_py_agents_sweep_shard_and_reproduce(tmp_path: Path) -> None:
    (tmp_path / "mine.py").write_text(AGENTS)
    flags = ["tournament", "pishti", "py:mine.tilted:tilt={0.5,2},name=7", "--against", "greedy", "--hands", "40"]
    command(tmp_path, *flags, "--out", "whole")
    for shard in ("0/2", "1/2"):
        command(tmp_path, *flags, "--out", "parts", "--shard", shard)
    command(tmp_path, "merge", "parts", "--unchanged")
    summary = cardlab.load(tmp_path / "whole").summary
    assert summary.equals(cardlab.load(tmp_path / "parts").summary)
    assert {"py:mine.tilted:tilt=0.5,name=7", "py:mine.tilted:tilt=2,name=7"} <= set(summary["agent"])
    assert "--allow-exec" in command(tmp_path, "reproduce", "whole", status=2)
    command(tmp_path, "reproduce", "whole", "--allow-exec")


def test_a_file_runs_python_only_when_allowed(tmp_path: Path) -> None:
    (tmp_path / "beside_the_file.py").write_text(AGENTS)
    file = tmp_path / "study.toml"
    file.write_text('game = "pits"\nagents = ["mine=py:beside_the_file.tilted"]\nagainst = ["greedy"]\nhands = 10\n')
    with pytest.raises(ValueError, match="allow-exec"):
        cardlab.run(file)
    assert "beside_the_file" not in sys.modules
    assert cardlab.run(file, allow_exec=True).summary["agent"][0] == "mine"


@pytest.mark.parametrize(
    ("agent", "status", "why"),
    [("mine.broken", 1, 'mine.py", line 10'), ("mine.tilted:tlit=2", 2, "tlit"), ("mine", 2, "MODULE.FACTORY")],
)
def test_the_command_says_what_went_wrong_in_python(agent: str, status: int, why: str, tmp_path: Path) -> None:
    (tmp_path / "mine.py").write_text(AGENTS)
    assert why in command(tmp_path, "tournament", "pishti", f"py:{agent}", "greedy", "--hands", "2", status=status)


def test_the_example_search_beats_random() -> None:
    sys.path.insert(0, str(EXAMPLES))
    results = cardlab.tournament("pishti", "py:search.searcher:worlds=4", against="random", hands=40)
    assert results.summary["margin_low"][0] > 0


def test_the_example_of_tuning_ends_with_a_confirmation() -> None:
    arguments = [sys.executable, str(EXAMPLES / "tune.py"), "--trials", "2", "--hands", "4"]
    output = subprocess.run(arguments, capture_output=True, text=True, check=True).stdout
    assert "while tuning" in output
    assert "tuned" in output
