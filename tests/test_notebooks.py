"""nbval checks the notebooks. These check that it can fail, each on a copy of the project with one thing changed."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from rulescore.app.notebooks import PLOTLY

ROOT = Path(__file__).parents[1]
NOTEBOOKS = [path for path in (ROOT / "notebooks").rglob("*.ipynb") if "checkpoint" not in path.name]
CHANGES = {
    "a cost": ("data/figures/actions.csv", "climb through a window,6", "climb through a window,7", "rules"),
    "a rule": ("rulescore/core/model/clock.py", ": 2,", ": 5,", "rules"),
    "a draw": ("rulescore/widgets/charts.py", "timeline_chart(timeline, self.width)", "1 / 0", "workbench"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_nbval_turns_red(tmp_path, monkeypatch, change):
    file, old, new, notebook = CHANGES[change]
    for folder in ("rulescore", "data", "notebooks"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    source = (tmp_path / file).read_text(encoding="utf-8")
    assert old in source
    (tmp_path / file).write_text(source.replace(old, new), encoding="utf-8")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    words = [sys.executable, "-m", "pytest", "-x", f"notebooks/{notebook}.ipynb"]
    run = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == pytest.ExitCode.TESTS_FAILED
    assert ("ZeroDivisionError" if change == "a draw" else "Cell outputs differ") in run.stdout


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_reads_well_unrun(path):
    cells = json.loads(path.read_bytes())["cells"]
    assert cells[0]["cell_type"] == "markdown"
    assert "widget-view" not in path.read_text(encoding="utf-8")
    assert all(cell["outputs"] for cell in cells if "worked" in cell["metadata"].get("tags", ()))
    for data in (output.get("data", {}) for cell in cells for output in cell.get("outputs", ())):
        assert PLOTLY not in data or "image/png" in data
        assert len(data.get("image/png", "")) < 30_000


def test_each_rule_that_is_played_with_a_chart_keeps_a_picture_of_it():
    cells = json.loads((ROOT / "notebooks/rules.ipynb").read_bytes())["cells"]
    played = [cell for cell in cells if "".join(cell["source"]).startswith("play(")]
    assert len(played) > 25
    assert [cell["source"] for cell in played if "image/png" not in str(cell["outputs"])] == []


def test_the_rules_start_at_p1_and_their_contents_list_every_section():
    cells = json.loads((ROOT / "notebooks/rules.ipynb").read_bytes())["cells"]
    sources = ["".join(cell["source"]) for cell in cells]
    sections = re.findall(r"(?m)^### (.*)", "\n".join(sources))
    assert re.findall(r"\[([^]]*)]\(#(.*?)\)", sources[0]) == [(title, title.replace(" ", "-")) for title in sections]
    assert next(source for source in sources if source.startswith("rule(")) == 'rule("P1")'
