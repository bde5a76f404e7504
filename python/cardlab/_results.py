"""A run's results as DataFrames."""

import hashlib
import io
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from ._native import Played

if TYPE_CHECKING:
    import pandas

# Labels such as NA or 1.10 must stay text.
LABEL_COLUMNS = dict.fromkeys(["agent", "other", "opponent", "other_opponent", "run", "other_run", "round"], str)


def read_sheet(source: io.BytesIO | io.StringIO | Path) -> "pandas.DataFrame":
    import pandas  # It takes longer to import than most runs take to play.

    return pandas.read_csv(source, dtype=LABEL_COLUMNS, keep_default_na=False, na_values=[""])


class Record:
    """The hashes in a run's manifest, which outlast it if another run takes its folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        path = folder / "manifest.json"
        if not path.is_file():
            raise FileNotFoundError(f"{folder} holds no finished run: it has no manifest.json")
        try:
            manifest = json.loads(path.read_bytes())
            self.results = {name: file["sha256"] for name, file in manifest["files"].items()}
            self.hashes = {name: file["sha256"] for name, file in manifest.get("other_files", {}).items()}
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise ValueError(f"{path} is damaged, or is not a run's: {error!r}") from None
        self.hashes |= self.results

    def find(self) -> Path:
        """Where the run is now. One that was played again has been moved aside."""
        for folder in [self.folder, *self.folder.glob("replaced/*")]:
            if (folder / "manifest.json").is_file() and Record(folder).results == self.results:
                return folder
        raise ValueError(f"this run was removed from {self.folder}, or a later run replaced it")

    def read(self, name: str) -> bytes:
        """A CSV file as the run wrote it, even if Git or an editor has changed its line ends."""
        path = self.find() / name
        if not path.is_file():
            raise FileNotFoundError(f"{path} is missing")
        data = path.read_text(encoding="utf-8-sig", errors="replace").encode()
        if name in self.hashes and hashlib.sha256(data).hexdigest() != self.hashes[name]:
            raise ValueError(f"{path} was changed after the run wrote it")
        return data


class Results:
    """Each CSV file of a run as an attribute: `summary`, `ratings`, `seats`, `margins`, `timing` and so on.

    `names` lists those that this run has, and docs/formats.md has their columns.
    Printing one that was just played gives the standings.
    """

    def __init__(
        self,
        sheets: Mapping[str, str],
        folder: str | os.PathLike[str] | None,
        verdict: str = "",
        text: str = "",
        played: Played | None = None,
    ) -> None:
        self.folder = None if folder is None else Path(folder).absolute()
        """Where the run's files are, or None if it was played in memory."""
        self.verdict = verdict
        """Who is stronger, with the figures that decided it."""
        self._text = text
        self._played = played
        self._sheets: dict[str, str | None] = {name.removesuffix(".csv"): sheet for name, sheet in sheets.items()}
        self._record = None if self.folder is None else Record(self.folder)
        # It can be large, so it stays on disk until it is asked for.
        if self._record and "games.csv" in self._record.hashes:
            self._sheets["games"] = None

    @property
    def names(self) -> list[str]:
        """The DataFrames that there are."""
        return list(self._sheets)

    @property
    def report(self) -> Path | None:
        """The path of report.html, if the run has a folder and is not a shard."""
        if self._record is None:
            return None
        report = self._record.find() / "report.html"
        return report if report.is_file() else None

    def __getattr__(self, name: str) -> "pandas.DataFrame":
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in self._sheets:
            has = ", ".join(self.names) if "summary" in self._sheets else "none until `cardlab merge` joins its shards"
            raise AttributeError(f"this run has no {name}.csv; it has {has}")
        sheet = self._sheets[name]
        source = io.BytesIO(self._record.read(f"{name}.csv")) if sheet is None and self._record else io.StringIO(sheet)
        frame = read_sheet(source)
        setattr(self, name, frame)
        return frame

    def _source(self) -> Played | Path:
        """What `compare` reads."""
        if self._played is not None:
            return self._played
        if self._record is None:
            raise ValueError("a copy of a run can be compared only if the run was given a folder with `out`")
        return self._record.find()

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_played": None}

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self._sheets})

    def __repr__(self) -> str:
        return self._text.rstrip() or f"<cardlab.Results in {self.folder}>"


def load(folder: str | os.PathLike[str]) -> Results:
    """The CSV files of a finished run, checked against its manifest. It has no verdict."""
    record = Record(Path(folder))
    if "summary.csv" not in record.hashes:
        raise FileNotFoundError(f"{folder} is one shard of a run; `cardlab merge` joins them")
    names = {name for name in record.hashes if name.endswith(".csv")} - {"games.csv", "timing.csv"}
    # The timings differ on every run, so they may have been left out of a copy.
    if (record.folder / "timing.csv").is_file():
        names.add("timing.csv")
    results = Results({name: record.read(name).decode() for name in sorted(names)}, folder)
    if results._record and results._record.results != record.results:
        raise ValueError(f"a later run replaced the one in {folder} while it was being read")
    return results
