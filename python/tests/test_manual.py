"""The manual's page is true."""

import re
from pathlib import Path

import pytest

import cardlab

PAGE = (Path(__file__).resolve().parents[2] / "docs" / "python.md").read_text(encoding="utf-8")


@pytest.mark.filterwarnings("error")
def test_its_code_runs(tmp_path: Path, monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]) -> None:
    monkeypatch.chdir(tmp_path)
    exec("\n".join(re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)), {})  # noqa: S102
    assert "margin_low" in capsys.readouterr().out


@pytest.mark.parametrize(("game", "heading"), [("pishti", "Pishti"), ("pishti-teams", "Pishti"), ("pits", "Pits")])
def test_it_has_every_field_in_order(game: str, heading: str) -> None:
    encoding, section = cardlab.encoding(game), PAGE.split(f"### {heading}: ")[1].split("\n#")[0]
    assert {str(encoding.size), str(len(encoding.actions))} <= set(section.splitlines()[0].split())
    first_cells = "".join(re.findall(r"^\| (`.*?) \|", section, re.MULTILINE))
    assert re.findall(r"`(\w+)`", first_cells) == list(encoding.fields)
    assert f"at version {encoding.version}." in PAGE
