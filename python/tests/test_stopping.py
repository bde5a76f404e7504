"""Whatever hangs can be stopped. Each case has a process of its own, which must end by itself."""

import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it uses signals and limits")

PRELUDE = """
import os, re, resource, signal, threading, time
import cardlab, pytest

def ctrl_c(*_):
    os.kill(os.getpid(), signal.SIGINT)

def spin():
    while True:
        pass

def stubborn():
    while True:
        try:
            time.sleep(0.001)
        except BaseException:
            pass

def hanging(how, first=lambda: None):
    def choose(position):
        if len(position.moves) in (10, 11):
            first()
            how()
        return position.hand[0]
    return choose

def regex():
    return hanging(lambda: re.match("(a*)*b", "a" * 99))

def stuck():
    ctrl_c()
    threading.Event().wait()
"""
every_hang = pytest.mark.parametrize("how", ["spin", "stubborn", "threading.Event().wait"])


def run(folder: Path, *arguments: str, status: int = 0) -> str:
    (folder / "prelude.py").write_text(PRELUDE)
    command = [sys.executable, *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False, timeout=120)
    assert done.returncode == status, done.stderr
    return done.stderr


def script(folder: Path, *lines: str) -> None:
    run(folder, "-c", "\n".join(["from prelude import *", *lines]))


@every_hang
def test_ctrl_c_and_the_timeout_stop_a_hung_agent(how: str, tmp_path: Path) -> None:
    script(
        tmp_path,
        "def play(agent, **options):",
        "    return cardlab.tournament('pishti', [agent, 'greedy'], hands=2, threads=1, **options)",
        "with pytest.raises(KeyboardInterrupt):",
        f"    play(hanging({how}, ctrl_c), move_timeout=1000)",
        "with pytest.raises(TimeoutError, match='no answer'):",
        f"    play(hanging({how}), move_timeout=0.1)",
        f"assert play(hanging({how}), move_timeout=0.3, on_fault='random', out='run').summary.faults[0] >= 2",
    )


def test_a_hung_policy_or_factory_is_stopped(tmp_path: Path) -> None:
    script(
        tmp_path,
        "for agent in [cardlab.Policy(lambda *_: stuck()), 'py:prelude.stuck']:",
        "    with pytest.raises(KeyboardInterrupt):",
        "        cardlab.tournament('pishti', [agent, 'greedy'], hands=2, threads=1, move_timeout=1000)",
    )
    run(tmp_path, "-m", "cardlab", "tournament", "pishti", "py:prelude.stuck", "greedy", "--hands=2", status=130)


def test_the_command_outlives_an_agent_that_keeps_the_gil(tmp_path: Path) -> None:
    words = ["tournament", "pishti", "py:prelude.regex", "greedy", "--hands=2", "--move-timeout=0.2"]
    assert "no answer" in run(tmp_path, "-m", "cardlab", *words, status=1)


def test_ctrl_c_stops_a_long_search(tmp_path: Path) -> None:
    script(
        tmp_path,
        "slow, match = 'ismcts:iterations=1000000,rollout=counter', cardlab.Match('pits')",
        "env = cardlab.VectorEnv('pits', 64, opponent=slow, threads=2)",
        "for call in [env.reset, env.reset, lambda: cardlab.agent(slow).finish_hand(match)]:",
        "    with pytest.raises(KeyboardInterrupt):",
        "        threading.Timer(0.2, ctrl_c).start()",
        "        call()",
        "assert match.moves == []",
        "with pytest.raises(ValueError, match='reset'):",
        "    env.step([0] * 64)",
    )


def test_games_that_do_not_fit_in_memory_raise(tmp_path: Path) -> None:
    script(
        tmp_path,
        "used = int(open('/proc/self/statm').read().split()[0]) * resource.getpagesize()",
        "resource.setrlimit(resource.RLIMIT_AS, (used + 200_000_000, -1))",
        "with pytest.raises(MemoryError, match='262144 games'):",
        "    cardlab.VectorEnv('pits', 262144)",
        "env = cardlab.VectorEnv('pits', 10_000)",
        "kept = [env.reset()]",
        "with pytest.raises(MemoryError):",
        "    while True:",
        "        kept.append(env.step(kept[-1].masks.argmax(axis=1)))",
        "del kept[:-1]",
        "env.step(kept[-1].masks.argmax(axis=1))",
    )
