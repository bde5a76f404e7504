"""What a run has to say on its way."""

import contextlib
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from typing import TypeAlias

from ._threads import stop_abandoned

Progress: TypeAlias = bool | Callable[[int, int], object] | None

SECONDS_BETWEEN_LINES = 0.5


class Listener:
    """Passes progress to a function, or shows it on standard error. Warnings are kept for the caller to give."""

    def __init__(self, progress: Progress) -> None:
        if progress is None:
            progress = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        self.warnings: list[str] = []
        self._progress = progress
        self._due = time.monotonic() + SECONDS_BETWEEN_LINES
        self._width = 0
        self._calls = ""

    def calls(self, count: int) -> None:
        self._calls = f", {count:,} calls"

    def progress(self, played: int, total: int, unit: str) -> None:
        if callable(self._progress):
            self._progress(played, total)
        elif self._progress and (time.monotonic() >= self._due or played == total):
            self._due = time.monotonic() + SECONDS_BETWEEN_LINES
            line = f"{played:,} of {total:,} {unit}s{self._calls}"
            self._width = max(self._width, len(line))
            print(f"\r{line:{self._width}}", end="", file=sys.stderr, flush=True)

    def note(self, text: str) -> None:
        if self._progress is True:
            self.clear()
            print(text, file=sys.stderr)

    def warning(self, text: str) -> None:
        self.warnings.append(text)

    def clear(self) -> None:
        if self._width:
            print("\r" + " " * self._width + "\r", end="", file=sys.stderr, flush=True)
        self._width = 0


@contextlib.contextmanager
def listening(progress: Progress) -> Iterator[Listener]:
    listener = Listener(progress)
    try:
        yield listener
    finally:
        listener.clear()
        stop_abandoned()
    for text in listener.warnings:
        warnings.warn(text, stacklevel=4)
