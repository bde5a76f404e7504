"""Logs as training data."""

import hashlib
import operator
import os
import warnings
from collections import OrderedDict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._native import Log

# A run writes the games of one deal together, so repeats are found without remembering a whole log.
REMEMBERED_DEALS = 100_000


class RepeatedHandsWarning(UserWarning):
    """A log holds the same cards more than once, so a split by rows would test on what was trained on."""


class Examples(NamedTuple):
    """Arrays with a row for each move, in the order of the log."""

    observations: NDArray[np.int8]
    masks: NDArray[np.bool_]
    actions: NDArray[np.int64]
    """The legal action that comes closest to the move played."""
    outcomes: NDArray[np.float32]
    """The mover's margin in that hand: its side's points less the others' mean."""
    exact: NDArray[np.bool_]
    """Whether the action plays the very cards that were played."""
    seats: NDArray[np.int64]
    hands: NDArray[np.int64]
    """The hand's number within its game, from 0."""
    games: NDArray[np.int64]
    """The game's number in the log, from 0."""
    groups: NDArray[np.int64]
    """A hash of the game's first deck. Split by this, as in `groups % 10 == 0`, and no deal is on both sides."""


def read_log(path: str | os.PathLike[str], *, batch_size: int = 4096, label: str | None = None) -> Iterator[Examples]:
    """Streams the moves of a log, or of a run's folder, in batches of `batch_size` rows; the last may be shorter.

    `label` keeps only that agent's moves. Every move is checked by the rules. Unfinished hands
    are left out, and so are the moves that `on_fault="random"` made. The file may be compressed
    with gzip.
    """
    if operator.index(batch_size) < 1:
        raise ValueError(f"`batch_size` must be 1 or more, not {batch_size}")
    file = Path(path) / "log.jsonl" if Path(path).is_dir() else Path(path)
    if not file.exists():
        raise FileNotFoundError(f"there is no log {file}; a run writes one with log=True or --log")
    return _batches(_games(Log(file), file, label), batch_size)


def _batches(games: Iterator[Examples], size: int) -> Iterator[Examples]:
    waiting: list[Examples] = []
    rows = 0
    for game in games:
        waiting.append(game)
        rows += len(game.actions)
        if rows >= size:
            columns = [np.concatenate(parts) for parts in zip(*waiting, strict=True)]
            for start in range(0, rows - size + 1, size):
                yield Examples(*(column[start : start + size] for column in columns))
            waiting, rows = [Examples(*(column[rows - rows % size :] for column in columns))], rows % size
    if rows:
        yield Examples(*(np.concatenate(parts) for parts in zip(*waiting, strict=True)))


def _games(log: Log, file: Path, label: str | None) -> Iterator[Examples]:
    seen: OrderedDict[int, int] | None = OrderedDict()
    labels: set[str] = set()
    first_game = None
    for number, (line_number, match, agents, columns) in enumerate(iter(log.next_game, None)):
        if match.game != (first_game := first_game or match.game):
            raise ValueError(f"{file}, line {line_number}: this is {match.game}, and those before it are {first_game}")
        group = int.from_bytes(hashlib.sha256(" ".join(match.decks[0]).encode()).digest()[:7])
        rows = len(columns["seats"])
        examples = Examples(**columns, games=np.full(rows, number, np.int64), groups=np.full(rows, group, np.int64))
        if label is not None:
            labels.update(agents if len(labels) < 100 or label in agents else [])
            kept = np.isin(examples.seats, [seat for seat, agent in enumerate(agents) if agent == label])
            if not kept.any():
                continue
            examples = Examples._make(column[kept] for column in examples)
        if seen is not None and (earlier := seen.setdefault(group, line_number)) != line_number:
            message = (
                f"{file} holds a hand several times: lines {earlier} and {line_number} have the same deck. Split it "
                "by `groups`, or log a run with fresh_deals=True (--fresh-deals), which plays each deal once at a table."
            )
            warnings.warn(message, RepeatedHandsWarning, stacklevel=3)
            seen = None
        if seen is not None and len(seen) > REMEMBERED_DEALS:
            seen.popitem(last=False)
        yield examples
    if label is not None and label not in labels:
        raise ValueError(f"no seat in {file} has the label {label!r}; it has {sorted(labels)}")
