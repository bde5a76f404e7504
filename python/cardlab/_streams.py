"""Where a `cardlab.agent` takes its chance from."""

import itertools
import multiprocessing
import os
import random
import threading
from collections import Counter, defaultdict

from ._native import Notepad

# Each of these counts events in the order of the script, so the names repeat when it does.
_named: defaultdict[str, "itertools.count[int]"] = defaultdict(itertools.count)
_unpickled: Counter[str] = Counter()
_forks = 0
_lineage = ""


def _count_fork() -> None:
    global _forks
    _forks += 1


def _enter_child() -> None:
    global _lineage
    _lineage += f"/{_forks}"


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_count_fork, after_in_child=_enter_child)


def _new_name() -> str:
    thread = threading.current_thread().name
    return f"{multiprocessing.current_process().name}{_lineage} {thread} {next(_named[thread])}"


class Stream:
    """Random numbers that no other stream gives, not even a copy or a forked process's."""

    def __init__(self, name: str | None = None) -> None:
        self._name = name or _new_name()
        self._born_in = self._seeded_in = _lineage
        self._random: random.Random | None = None

    def getrandbits(self, bits: int) -> int:
        if self._random is None or self._seeded_in != _lineage:
            self._random = random.Random(self._name + _lineage.removeprefix(self._born_in))
            self._seeded_in = _lineage
        return self._random.getrandbits(bits)

    def __deepcopy__(self, _memo: object) -> "Stream":
        return Stream()

    def __reduce__(self) -> tuple[object, ...]:
        # The sender names it, since which worker of a pool gets it is a matter of timing.
        return _unpickle, (_new_name(),)


def _unpickle(name: str) -> Stream:
    _unpickled[name] += 1
    return Stream(f"{name} #{_unpickled[name]}")


class Question(threading.local):
    """The seeds for the agents that an agent consults while cardlab asks it for a move.

    They follow from the position's seed, so no thread or earlier game changes them.
    """

    seeds: "itertools.count[int] | None" = None
    notepad: Notepad | None = None
    """For what it says beside that move."""


QUESTION = Question()
SEED_STRIDE = 0x9E37_79B9_7F4A_7C15
