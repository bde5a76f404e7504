"""What the commands `compare`, `review`, `exploit` and `solve` find, as DataFrames."""

import io
import os
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _native
from ._agents import AgentLike
from ._bridge import Guest
from ._lineup import Lineup
from ._native import Position
from ._progress import Progress, listening
from ._results import Results, read_sheet

if TYPE_CHECKING:
    import pandas

Run: TypeAlias = Results | str | os.PathLike[str]


def compare(*runs: Run) -> "pandas.DataFrame":
    """Each agent's results in the later runs, less those in the first. A run is a Results or a folder.

    One folder alone is compared with the run that it replaced. `paired` says whether a difference is
    on the same deals against the same opponents, and `attrs["verdict"]` has what the command prints.
    """
    sources: list[tuple[str, _native.Played | Path]] = []
    for number, run in enumerate(runs, 1):
        if not isinstance(run, Results):
            sources.append((os.fspath(run), Path(run)))
        elif run._record is None:
            sources.append((f"run {number}", run._source()))
        elif len(runs) == 1:
            sources.append((str(run.folder), run._record.find()))
        else:
            is_alone = sum(isinstance(other, Results) and other.folder == run.folder for other in runs) == 1
            sources.append((str(run.folder) if is_alone else f"run {number}", run._source()))
    sheet, text = _native.compare(sources)
    frame = read_sheet(io.StringIO(sheet)).astype({"paired": bool})
    frame.attrs["verdict"] = text
    return frame


def review(
    log: Run,
    *,
    label: str | None = None,
    agent: str | None = None,
    out: str | os.PathLike[str] | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> "pandas.DataFrame":
    """The rows of `review.csv` for a log or a run that kept one. `label` keeps one agent's choices.

    `agent` names the adviser. With `out`, that file and `review.html` are kept there.
    """
    if isinstance(log, Results):
        if log._record is None:
            raise ValueError("this run has no log: play it with `out` and log=True")
        log = log._record.find()
    with tempfile.TemporaryDirectory() as scratch, listening(progress) as listener:
        folder = Path(scratch if out is None else out)
        _native.review(Path(log), folder, label, agent, ([], threads, listener))
        return read_sheet(folder / "review.csv")


def exploit(
    game: str,
    agent: AgentLike,
    *,
    hands: int | None = None,
    percent: int = 100,
    seed: int = 1,
    rules: Mapping[str, object] | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> "pandas.DataFrame":
    """What can be won from an agent, in points a hand, with a row for each round and one for `all`.

    `exact` says whether a best response was computed. That takes two-player Pishti, and an agent that
    gives its chances: most built-in ones, a Policy, or an object with a method `chances(position)`.
    Otherwise an attacker is trained, and the one row is its margin, which is a lower bound.
    """
    lineup = Lineup()
    name = lineup.add(agent)
    guests = [(name, Guest(source)) for name, source in lineup.guests]
    # Chances are those of a position alone, so there is nothing for a copy to remember.
    for _, guest in guests:
        guest.is_copied &= guest.chances is None
    with listening(progress) as listener:
        flags = (hands, percent, seed, rules or {})
        sheet, is_exact = _native.exploit(game, name, flags, (guests, threads, listener))
    return read_sheet(io.StringIO(sheet)).assign(exact=is_exact)


def solve(position: Position | dict[str, Any], *, iterations: int | None = None) -> "pandas.DataFrame":
    """Each legal move of two-player Pishti, best first, with its `probability` and `value`.

    `round_value` and `exploitability` are the round's, and so the same in every row.
    """
    import pandas

    known = position if isinstance(position, Position) else Position.from_dict(position)
    value, exploitability, moves = _native.solve(known, iterations)
    frame = pandas.DataFrame(moves, columns=["move", "probability", "value"])
    return frame.assign(round_value=value, exploitability=exploitability)
