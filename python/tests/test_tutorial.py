"""The tutorial's commands print what it shows."""

import os
import re
import subprocess
import sys
from pathlib import Path

PAGE = (Path(__file__).resolve().parents[2] / "docs" / "tutorial.md").read_text(encoding="utf-8")


def test_every_command_prints_what_the_page_shows(tmp_path: Path) -> None:
    for name, code in re.findall(r"```python\n# (\S+)\n(.*?)```", PAGE, re.DOTALL):
        (tmp_path / name).write_text(code, encoding="utf-8")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    console = "".join(re.findall(r"```console\n(.*?)```", PAGE, re.DOTALL))
    steps = re.split(r"^\$ ", console, flags=re.MULTILINE)[1:]
    assert steps
    for step in steps:
        command, *shown = step.splitlines()
        done = subprocess.run(
            command, shell=True, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8", check=False
        )
        assert done.returncode == 0, f"{command}\n{done.stderr}"
        # A line of dots stands for any number of lines.
        pattern = "".join(r"(?:.*\n)*" if line == "..." else re.escape(line) + "\n" for line in shown)
        assert re.fullmatch(pattern, done.stdout), f"{command}\n{done.stdout}"
