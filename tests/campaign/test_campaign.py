import json
import os
import shutil
from dataclasses import replace
from fractions import Fraction

import ipywidgets
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rulescore
from rulescore.api.scratch_copy import live
from rulescore.campaign import folder as campaign
from rulescore.campaign import house_acts
from rulescore.campaign.library import Library, file_stem
from rulescore.campaign.open_scenario import OpenScenario
from rulescore.core.edits import roster
from rulescore.core.live.live import Live
from rulescore.core.model.scenario import Play
from rulescore.learn.progress import read_learner
from rulescore.what_if.lens import Lens
from tests.story import CASES, complaint, crowe, scenario

BREACH = rulescore.example("breach")


def set_actions(store, actions, gesture=None):
    store.edit(roster.set_field, 0, "actions", str(actions), gesture=gesture)


def trouble(store):
    return " ".join(f"{each.words} {each.items}" for each in store.troubles())


def actions(store):
    return store.scenario.combatants[0].actions


def binned(folder):
    return [rulescore.load(path) for path in Library(folder).binned()]


def test_work_survives_a_restart(tmp_path):
    set_actions(OpenScenario(tmp_path), 9)
    assert actions(OpenScenario(tmp_path)) == 9


def test_one_drag_is_one_undo(tmp_path):
    store = OpenScenario(tmp_path)
    for value, drag in ((6, "first"), (7, "first"), (8, "second"), (9, "second")):
        set_actions(store, value, drag)
    store.undo()
    assert actions(store) == 7
    store.undo()
    assert actions(store) == 5
    assert len(store.past) == 0
    store.redo()
    assert actions(OpenScenario(tmp_path)) == 7


def test_a_failed_write_leaves_the_old_save_whole_and_says_so(tmp_path, monkeypatch):
    store = OpenScenario(tmp_path)
    set_actions(store, 6)

    def disk_full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", disk_full)
    set_actions(store, 7)
    assert "No space left" in trouble(store)
    assert actions(OpenScenario(tmp_path)) == 6


@pytest.mark.parametrize("keep_mine", [True, False])
def test_two_tabs_lose_neither_version(tmp_path, keep_mine):
    one, other = OpenScenario(tmp_path), OpenScenario(tmp_path)
    set_actions(one, 6)
    set_actions(other, 7)
    assert "Another tab" in trouble(other)
    assert actions(OpenScenario(tmp_path)) == 6
    other.settle(keep_mine)
    assert trouble(other) == ""
    assert actions(OpenScenario(tmp_path)) == (7 if keep_mine else 6)
    assert (6 if keep_mine else 7) in [fight.combatants[0].actions for fight in binned(tmp_path)]


def test_an_idle_tab_catches_up(tmp_path):
    one, other = OpenScenario(tmp_path), OpenScenario(tmp_path)
    set_actions(one, 6)
    other.catch_up()
    assert actions(other) == 6
    other.undo()
    assert actions(OpenScenario(tmp_path)) == 6
    set_actions(other, 7)
    assert trouble(other) == ""
    assert actions(OpenScenario(tmp_path)) == 7


@pytest.mark.parametrize("damage", [b"combatants: [{name: Cro", b"", b"\0\0\0", b"format: 99\ncombatants: []"])
def test_a_damaged_save_is_kept_and_reported(tmp_path, damage):
    (tmp_path / ".rulescore").mkdir()
    OpenScenario(tmp_path).autosave.path.write_bytes(damage)
    store = OpenScenario(tmp_path)
    set_actions(store, 6)
    assert "damaged autosave.yaml" in trouble(store)
    assert (tmp_path / "damaged autosave.yaml").read_bytes() == damage


def test_unsaved_work_goes_to_the_bin_when_something_else_is_opened(tmp_path):
    store = OpenScenario(tmp_path)
    set_actions(store, 9)
    mine = store.scenario
    store.open(BREACH)
    assert binned(tmp_path) == [mine]


def test_the_library_never_loses_a_file(tmp_path):
    library = Library(tmp_path)
    path = library.save(BREACH)
    quicker = rulescore.vary(BREACH, {"Crowe actions": 9})
    assert library.save(quicker) == path
    assert binned(tmp_path) == [BREACH]
    copy = library.named(library.duplicate(path))
    assert "already an encounter" in complaint(library.rename, copy, "room breach")
    library.delete(library.rename(copy, "../Plan: B"))
    assert library.saved() == [path]
    restored = library.restore(next(each for each in library.binned() if "Plan" in each.name))
    assert restored.parent == library.shelf
    assert library.read(restored) == replace(quicker, title="../Plan: B")


def test_renaming_loses_no_comment_typed_by_hand(tmp_path):
    library = Library(tmp_path)
    path = library.save(BREACH)
    typed = b"# ours\n" + path.read_bytes()
    path.write_bytes(typed)
    path = library.rename(path, "Docks")
    assert path.read_bytes() == typed
    library.rename(path, "Docks: at night")
    (earlier,) = library.binned()
    assert earlier.read_bytes() == typed
    assert library.title(earlier).startswith("Docks (")


def test_an_upgrade_renews_untouched_notebooks_and_keeps_edited_ones(tmp_path, monkeypatch):
    def notebook(source, outputs=()):
        return json.dumps({"cells": [{"source": source, "outputs": list(outputs)}]})

    shipped, home = tmp_path / "shipped", tmp_path / "home"
    shipped.mkdir()
    monkeypatch.setattr(campaign, "NOTEBOOKS", shipped)
    for name in ("run", "edited", "withdrawn"):
        (shipped / f"{name}.ipynb").write_text(notebook("old"))
    campaign.lay_out(home)
    (home / "notebooks/run.ipynb").write_text(notebook("old", ["an output"]))
    (home / "notebooks/edited.ipynb").write_text(notebook("mine"))
    (home / "examples/window.yaml").write_text("mine")
    set_actions(OpenScenario(home), 9)
    (shipped / "withdrawn.ipynb").unlink()
    for name in ("run", "edited", "added"):
        (shipped / f"{name}.ipynb").write_text(notebook("new"))
    (remark,) = campaign.lay_out(home)
    texts = {path.stem[:10]: path.read_text() for path in (home / "notebooks").iterdir()}
    assert texts == dict.fromkeys(["run", "added", "edited-new"], notebook("new")) | {"edited": notebook("mine")}
    assert "Kept your notebooks/edited.ipynb" in remark
    assert (home / "examples/window.yaml").read_text() == "mine"
    assert actions(OpenScenario(home)) == 9
    assert campaign.lay_out(home) == []


def test_a_campaign_saved_in_format_1_opens_whole(tmp_path):
    saved = CASES / "saved-format-1"
    shutil.copytree(saved, tmp_path / "campaign")
    store = OpenScenario(tmp_path / "campaign")
    assert store.troubles() == []
    assert store.problems == ()
    written = (saved / ".rulescore/autosave.yaml").read_text(encoding="utf-8")
    notes, _, pointed_out = store.scenario.notes.rpartition("\n\n")
    assert store.scenario.enemies == (("Bandits", ("Sørensen",)),)
    assert "that is now written in" in pointed_out
    unrecorded = replace(store.scenario, play=Play(), enemies=(), notes=notes)
    assert rulescore.dumps(unrecorded).splitlines()[1:] == written.splitlines()[1:]
    assert store.scenario.now == Fraction(14, 3)
    assert store.acts["cutfence"].price.actions == 12
    assert [step.end and round(float(step.end), 2) for step in store.timeline.lane("Crowe").steps] == [
        0.8,
        2.4,
        3.0,
        4.0,
    ]
    assert read_learner(store.folder).owed == {"Gaits": 2}


def test_unkept_variants_of_format_1_become_encounters(tmp_path):
    drafts = tmp_path / ".rulescore/variant-drafts.json"
    drafts.parent.mkdir()
    drafts.write_text(json.dumps({"Your open scenario": [(CASES / "phases/breach.yaml").read_text(), "Closer", None]}))
    store = OpenScenario(tmp_path)
    (path,) = store.library.saved()
    assert store.library.read(path).names == ("Crowe", "Guard")
    assert not drafts.exists()
    assert "Closer" in path.stem
    assert path.stem in trouble(store)


@pytest.mark.parametrize(
    ("title", "stem"), [("con.txt", "con_.txt"), ("NUL", "NUL_"), ("com1 .x", "com1_ .x"), ("Console", "Console")]
)
def test_no_title_keeps_a_name_that_windows_reserves(title, stem):
    assert file_stem(title) == stem


@given(st.text(min_size=50))
def test_any_title_makes_a_file_name_with_room_for_a_date(title):
    assert 0 < len(f"{file_stem(title)} (2026-12-31 23.59) 99.yaml".encode()) < 255


def test_every_action_table_that_is_replaced_is_kept(tmp_path):
    typed = "# ours\ncosts:\n  dig: 4\n"
    (tmp_path / "action-table.yaml").write_text(typed)
    store = OpenScenario(tmp_path)
    store.set_own_acts({})
    assert [path.read_text() for path in house_acts.earlier_tables(tmp_path)] == [typed]


def test_an_action_table_in_a_newer_format_is_left_untouched(tmp_path):
    newer = "format: 99\ncosts:\n  dig: 4\n"
    (tmp_path / "action-table.yaml").write_text(newer)
    store = OpenScenario(tmp_path)
    assert "newer" in complaint(store.set_own_acts, {})
    assert (tmp_path / "action-table.yaml").read_text() == newer
    assert "newer" in trouble(store)


def test_a_variant_is_edited_and_undone_through_its_scenario():
    whole = Live(replace(BREACH, variants=(("Quick", BREACH),)))
    variant = Lens(whole)
    variant.show(variant="Quick")
    set_actions(variant, 9)
    assert actions(whole) == 5
    assert actions(variant) == 9
    assert whole.scenario.variants[0][1] == variant.scenario
    whole.undo()
    assert variant.scenario == BREACH


def test_an_observer_follows_the_scenario_and_sees_its_timeline():
    fight, seen = Live(BREACH), []
    fight.observe(lambda change: seen.append(change.new is fight.current.scenario), "scenario")
    set_actions(fight, 9)
    fight.scenario = BREACH
    fight.undo()
    assert seen == [True] * 3
    assert actions(fight) == 9


def test_a_stock_slider_makes_one_undo_step_and_one_file_in_the_bin(tmp_path):
    here, slider = OpenScenario(tmp_path), ipywidgets.IntSlider(1)
    here.open(scenario(crowe("move 60 ft"), title="Mine"))
    mine, history = here.scenario, len(here.past)
    ipywidgets.dlink((slider, "value"), (here, "scenario"), lambda n: rulescore.vary(mine, {"Crowe actions": n}))
    for slider.value in range(2, 9):
        assert actions(OpenScenario(tmp_path)) == slider.value
    assert len(here.past) - history == 1
    assert len(here.library.binned()) == 1


def test_live_opens_an_encounter_by_name_and_says_what_else_it_takes(tmp_path, monkeypatch):
    monkeypatch.setenv("RULESCORE_FOLDER", str(tmp_path))
    OpenScenario(tmp_path).library.save(replace(BREACH, title="Docks"))
    assert live("docks").scenario.title == "Docks"
    assert "encounter’s name" in complaint(live, 3)
    assert "holds a scenario" in complaint(setattr, live(BREACH), "scenario", "Docks")
