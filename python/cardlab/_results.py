"""A run's results as DataFrames."""

import io
import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas

# Labels such as NA or 1.10 must stay text.
LABEL_COLUMNS = dict.fromkeys(["agent", "other", "opponent"], str)


class Results:
    """Each CSV file of a run as an attribute: `summary`, `ratings`, `seats`, `margins`, `timing` and so on.

    `names` lists those that this run has, and docs/formats.md has their columns.
    Printing one that was just played gives the standings.
    """

    def __init__(
        self, sheets: Mapping[str, str], folder: str | os.PathLike[str] | None, verdict: str = "", text: str = ""
    ) -> None:
        self.folder = None if folder is None else Path(folder).absolute()
        """Where the run's files are, or None if it was played in memory."""
        self.verdict = verdict
        """Who is stronger, with the figures that decided it."""
        self._text = text
        self._sheets: dict[str, str | Path] = {name.removesuffix(".csv"): sheet for name, sheet in sheets.items()}
        # It can be large, so it stays on disk until it is asked for.
        if self.folder is not None and (self.folder / "games.csv").is_file():
            self._sheets["games"] = self.folder / "games.csv"

    @property
    def names(self) -> list[str]:
        """The DataFrames that there are."""
        return list(self._sheets)

    @property
    def report(self) -> Path | None:
        """The path of report.html, if the run has a folder and is not a shard."""
        return self.folder / "report.html" if self.folder and (self.folder / "report.html").is_file() else None

    def __getattr__(self, name: str) -> "pandas.DataFrame":
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in self._sheets:
            has = ", ".join(self.names) if "summary" in self._sheets else "none until `cardlab merge` joins its shards"
            raise AttributeError(f"this run has no {name}.csv; it has {has}")
        import pandas  # It takes longer to import than most runs take to play.

        sheet = self._sheets[name]
        source = io.StringIO(sheet) if isinstance(sheet, str) else sheet
        frame = pandas.read_csv(source, dtype=LABEL_COLUMNS, keep_default_na=False, na_values=[""])
        setattr(self, name, frame)
        return frame

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self._sheets})

    def __repr__(self) -> str:
        return self._text.rstrip() or f"<cardlab.Results in {self.folder}>"


def load(folder: str | os.PathLike[str]) -> Results:
    """The CSV files of a finished run, whatever played it. Its verdict is in the folder's report."""
    if not (Path(folder) / "summary.csv").is_file():
        raise FileNotFoundError(f"{folder} holds no finished run: it has no summary.csv")
    files = sorted(path for path in Path(folder).glob("*.csv") if path.name != "games.csv")
    return Results({path.name: path.read_text(encoding="utf-8-sig") for path in files}, folder)
