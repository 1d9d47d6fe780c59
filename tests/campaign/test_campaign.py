import json
import os
import shutil
from dataclasses import replace
from fractions import Fraction

import pytest

import rulescore
from rulescore.campaign import folder as campaign
from rulescore.campaign.library import Library
from rulescore.campaign.store import Store
from rulescore.edits import roster
from rulescore.learn.progress import read_progress

from ..story import CASES, complaint

BREACH = rulescore.example("breach")


def set_actions(store, actions, gesture=None):
    store.edit(lambda fight: roster.set_field(fight, 0, "actions", str(actions)), gesture)


def actions(store):
    return store.scenario.combatants[0].actions


def binned(folder):
    return [rulescore.load(path) for path in Library(folder).binned()]


def test_work_survives_a_restart(tmp_path):
    set_actions(Store(tmp_path), 9)
    assert actions(Store(tmp_path)) == 9


def test_one_drag_is_one_undo(tmp_path):
    store = Store(tmp_path)
    for value, drag in ((6, "first"), (7, "first"), (8, "second"), (9, "second")):
        set_actions(store, value, drag)
    store.undo()
    assert actions(store) == 7
    store.undo()
    assert (actions(store), len(store.past)) == (5, 0)
    store.redo()
    assert actions(Store(tmp_path)) == 7


def test_a_failed_write_leaves_the_old_save_whole_and_says_so(tmp_path, monkeypatch):
    store = Store(tmp_path)
    set_actions(store, 6)

    def disk_full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", disk_full)
    set_actions(store, 7)
    assert "No space left" in str(store.unsaved)
    assert actions(Store(tmp_path)) == 6


@pytest.mark.parametrize("keep_mine", [True, False])
def test_two_tabs_lose_neither_version(tmp_path, keep_mine):
    one, other = Store(tmp_path), Store(tmp_path)
    set_actions(one, 6)
    set_actions(other, 7)
    assert (other.conflict, actions(Store(tmp_path))) == (True, 6)
    other.settle(keep_mine)
    assert (other.conflict, actions(Store(tmp_path))) == (False, 7 if keep_mine else 6)
    assert (6 if keep_mine else 7) in [fight.combatants[0].actions for fight in binned(tmp_path)]


def test_an_idle_tab_catches_up(tmp_path):
    one, other = Store(tmp_path), Store(tmp_path)
    set_actions(one, 6)
    assert other.catch_up()
    other.undo()
    assert actions(Store(tmp_path)) == 6
    set_actions(other, 7)
    assert (other.conflict, actions(Store(tmp_path))) == (False, 7)


@pytest.mark.parametrize("damage", [b"combatants: [{name: Cro", b"", b"\0\0\0", b"format: 99\ncombatants: []"])
def test_a_damaged_save_is_kept_and_reported(tmp_path, damage):
    Store(tmp_path).autosave.path.write_bytes(damage)
    store = Store(tmp_path)
    set_actions(store, 6)
    assert "damaged autosave.yaml" in store.trouble[0]
    assert (tmp_path / "damaged autosave.yaml").read_bytes() == damage


def test_unsaved_work_goes_to_the_bin_when_something_else_is_opened(tmp_path):
    store = Store(tmp_path)
    set_actions(store, 9)
    mine = store.scenario
    store.open(BREACH)
    assert binned(tmp_path) == [mine]


def test_the_library_never_loses_a_file(tmp_path):
    library = Library(tmp_path)
    path, _ = library.save(BREACH)
    quicker = rulescore.vary(BREACH, {"Crowe actions": 9})
    assert (library.save(quicker), binned(tmp_path)) == ((path, True), [BREACH])
    copy = library.duplicate(path)
    assert "already an encounter" in complaint(library.rename, copy, "room breach")
    library.delete(library.rename(copy, "../Plan: B"))
    assert library.saved() == [path]
    restored = library.restore(next(each for each in library.binned() if "Plan" in each.name))
    assert (restored.parent, rulescore.load(restored)) == (library.shelf, replace(quicker, title="../Plan: B"))


def test_an_upgrade_renews_untouched_notebooks_and_keeps_edited_ones(tmp_path, monkeypatch):
    def notebook(source, outputs=()):
        return json.dumps({"cells": [{"source": source, "outputs": list(outputs)}]})

    shipped, home = tmp_path / "shipped", tmp_path / "home"
    shipped.mkdir()
    monkeypatch.setattr(campaign, "NOTEBOOKS", shipped)
    for name in ("run", "edited"):
        (shipped / f"{name}.ipynb").write_text(notebook("old"))
    campaign.lay_out(home)
    (home / "notebooks/run.ipynb").write_text(notebook("old", ["an output"]))
    (home / "notebooks/edited.ipynb").write_text(notebook("mine"))
    (home / "examples/window.yaml").write_text("mine")
    set_actions(Store(home), 9)
    for name in ("run", "edited", "added"):
        (shipped / f"{name}.ipynb").write_text(notebook("new"))
    (remark,) = campaign.lay_out(home)
    texts = {path.stem[:10]: path.read_text() for path in (home / "notebooks").iterdir()}
    assert texts == dict.fromkeys(["run", "added", "edited-new"], notebook("new")) | {"edited": notebook("mine")}
    assert "Kept your notebooks/edited.ipynb" in remark
    assert ((home / "examples/window.yaml").read_text(), actions(Store(home)), campaign.lay_out(home)) == (
        "mine",
        9,
        [],
    )


def test_a_campaign_saved_in_format_1_opens_whole(tmp_path):
    saved = CASES / "saved-format-1"
    shutil.copytree(saved, tmp_path / "campaign")
    store = Store(tmp_path / "campaign")
    assert (store.trouble, store.problems) == (None, ())
    assert rulescore.dumps(store.scenario) == (saved / ".rulescore/autosave.yaml").read_text(encoding="utf-8")
    assert (store.scenario.now, store.table["cutfence"].price.actions) == (Fraction(14, 3), 12)
    assert [step.end and round(float(step.end), 2) for step in store.timeline.lane("Crowe").steps] == [
        0.8,
        2.4,
        3.0,
        4.0,
    ]
    assert read_progress(store.folder).owed == {"Gaits": 2}
