"""A page imports only what it shows."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import rulescore
from rulescore import widgets

README = (Path(__file__).parents[1] / "README.md").read_text(encoding="utf-8")
ONE_CELL = re.search(r"```python\n(.*?)```", README, re.DOTALL)[1]
FIRST_PAGE = """
from rulescore.app.notebooks import run_notebook
from rulescore.paths import NOTEBOOKS
[*_, app] = run_notebook(NOTEBOOKS / "app.ipynb")
list(run_notebook(NOTEBOOKS / "workbench.ipynb"))
"""
LIBRARIES = ("pandas", "numpy", "openpyxl", "xlrd", "chardet", "jinja2", "typer", "plotly.graph_objs")
OTHER_PAGES = ("sheets", "handouts", "learn", "table", "site", "api.questions", "what_if.sweeps")
THEIR_WIDGETS = ("widgets.prep", "widgets.what_if", "widgets.table", "widgets.learn", "widgets.sharing")


@pytest.mark.parametrize(
    ("code", "unwanted"), [(ONE_CELL, ("campaign", "what_if", "app")), (FIRST_PAGE, ())], ids=["README", "Workbench"]
)
def test_a_page_imports_only_what_it_shows(code, unwanted, tmp_path, monkeypatch):
    monkeypatch.setenv("RULESCORE_FOLDER", str(tmp_path))
    script = f"{code}\nimport sys\nprint(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "rulescore.widgets.board" in loaded
    assert loaded.intersection(LIBRARIES) == set()
    assert loaded.intersection(f"rulescore.{part}" for part in (*unwanted, *OTHER_PAGES, *THEIR_WIDGETS)) == set()


@pytest.mark.parametrize("package", [rulescore, widgets])
def test_every_public_name_is_listed_and_can_be_had(package):
    assert set(package.__all__) <= set(dir(package))
    for name in dir(package):
        assert getattr(package, name).__name__.endswith(name)
    assert not hasattr(package, "Timelime")


def test_the_other_pages_widgets_are_reached_with_no_import_of_their_own():
    script = "import rulescore; print(rulescore.widgets.what_if.Race.__name__)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "Race"
