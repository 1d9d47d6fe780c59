import pytest

import rulescore
from rulescore.app.notebooks import run_notebook
from rulescore.campaign.open_scenario import campaign, open_scenario
from rulescore.paths import NOTEBOOKS

from .driver import Driver, views_in


@pytest.fixture
def drive(tmp_path, monkeypatch):
    """Drives widgets, on a scratch campaign. Fails the test if any of them raised."""
    monkeypatch.setenv("RULESCORE_FOLDER", str(tmp_path))
    shown = []

    def start(*widgets):
        shown.extend(widgets)
        return Driver(*widgets)

    yield start
    open_scenario.cache_clear()
    for widget in shown:
        for view in views_in(widget, hidden_too=True):
            for fault in view.faults:
                raise fault


@pytest.fixture
def visit(drive, tmp_path):
    """Opens a notebook as the app would after a reload, `on` an open scenario. Its `fight` is the campaign's."""

    def start(notebook, on=None):
        if on:
            rulescore.save(on, tmp_path / ".rulescore/autosave.yaml")
        open_scenario.cache_clear()
        page = drive(*run_notebook(NOTEBOOKS / f"{notebook}.ipynb"))
        page.fight = campaign()
        return page

    return start
