"""How much work one action makes: runs of the fight, drawings, messages to the browser and saves."""

import re
from collections import Counter
from dataclasses import replace
from fractions import Fraction

import pytest

import rulescore
from rulescore.campaign.autosave import Autosave
from rulescore.core.files.dumping import _row
from rulescore.core.rules.engine.loop import Loop
from rulescore.core.rules.simulate import timeline_of
from rulescore.widgets.kit.assets import STYLES, source
from rulescore.widgets.kit.view import View

FIGHT = rulescore.loads("""
combatants:
  - {name: Crowe, side: Players, actions: 5, weapon: M16, plan: [move 42 ft, aim 4 at Sentry (50%), aim 9 at Sentry]}
  - {name: Sentry, side: Guards, actions: 4, plan: [draw a pistol, aim 6 at Crowe (40%)]}
""")
CELL = "1. move 42 ft, Phase 1"


@pytest.fixture
def work(monkeypatch):
    """Calls an action, and returns the names of what was run, drawn, sent and saved for it, in order."""
    done = []

    def note(owner, method, verb):
        original = getattr(owner, method)

        def noted(self, *values, **named):
            done.append(f"{verb} {type(self).__name__}")
            return original(self, *values, **named)

        monkeypatch.setattr(owner, method, noted)

    def during(action, *values):
        done.clear()
        action(*values)
        return list(done)

    note(Loop, "run", "run")
    note(View, "_drawn", "draw")
    note(View, "send_state", "send")
    note(Autosave, "write", "save")
    monkeypatch.setattr("rulescore.widgets.kit.jobs.Job._book", lambda job, delay: None)
    timeline_of.cache_clear()
    return during


def repeated(done):
    return {what: times for what, times in Counter(done).items() if times > 1}


@pytest.mark.parametrize(
    ("verb", "values"),
    [
        ("drag", (CELL, 2)),
        ("drag", ("Combat Actions", 7)),
        ("click", ("Delete step 2",)),
        ("click", ("Move step 2 up",)),
        ("click", ("Clone",)),
        ("enter", ("Add a step", "reload")),
        ("enter", ("Step 1", "move 12 ft")),
    ],
)
def test_an_edit_runs_the_fight_once_and_the_board_looks_ahead_once(visit, work, verb, values):
    page = visit("workbench", on=FIGHT)
    assert repeated(work(getattr(page, verb), *values)) == {"run Loop": 2}


def test_with_no_board_a_line_is_run_once_from_its_trial_to_its_entry(drive, work):
    page = drive(rulescore.widgets.Plan(rulescore.widgets.live(FIGHT)))
    assert work(page.type, "Add a step", "reload").count("run Loop") == 1
    assert "run Loop" not in work(page.enter, "Add a step", "reload")


def test_a_notch_sends_only_what_it_changes_with_progress_first_and_saving_last(visit, work):
    page = visit("workbench", on=FIGHT)
    page.drag(CELL, 3)
    done = work(page.drag, CELL, 2)
    sent = [what for what in done if what.startswith("send")]
    assert sent[0] == "send Progress"
    assert not {"send Toolbar", "send Combatants", "send Figures", "send Mistakes"} & set(sent)
    assert "draw Account" not in done  # its tab is not open
    assert done[-1] == "save Autosave"


def test_advancing_at_the_table_runs_nothing_and_draws_nothing_twice(visit, work):
    page = visit("at-the-table", on=replace(FIGHT, now=Fraction(1)))
    done = work(page.click, "Next Phase")
    assert "run Loop" not in done
    assert repeated(done) == {}
    assert done[-1] == "save Autosave"


def test_the_share_picker_runs_only_the_players_copy(visit, work):
    page = visit("gm-prep", on=FIGHT)
    page.click("Handouts")
    done = work(page.click, "Players’ sheet")
    assert repeated(done) == {}


def test_saving_after_an_advance_writes_out_only_the_new_rows_of_the_record(visit):
    page = visit("at-the-table", on=replace(FIGHT, now=Fraction(1)))
    _row.cache_clear()
    page.click("Next Phase", "Next Phase")
    before = page.fight.scenario.play
    written = _row.cache_info().misses
    page.click("Next Phase")
    after = page.fight.scenario.play
    new_rows = {*after.steps, *after.shots} - {*before.steps, *before.shots}
    assert 0 < _row.cache_info().misses - written == len(new_rows) < len(after.steps) + len(after.shots)


def test_a_result_or_an_order_at_the_table_runs_the_fight_once(visit, work):
    page = visit("at-the-table", on=replace(rulescore.example("trail-ambush"), now=Fraction(1)))
    page.click("Next ›", "Orders: Crowe")
    for button in ("Stand up: Crowe", "Down: Raider 2 step 1"):
        done = work(page.click, button)
        assert "run Loop" in done
        assert repeated(done) == {}


@pytest.mark.parametrize("sheet", STYLES)
def test_no_style_has_the_browser_restyle_everything_at_each_change(sheet):
    """Chromium does so for a `:has()` that looks down from the body, or that is followed by `*`."""
    assert re.findall(r"^\s*(?:html|body)[^{]*:has\(.*|:has\([^{]*\)[^{(),]*\*.*", source(sheet), re.MULTILINE) == []
