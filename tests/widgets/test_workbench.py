import ipywidgets as w
import pytest

import rulescore
from rulescore.campaign.library import example_names
from rulescore.widgets.workbench import Workbench

from ..story import CASES, crowe, scenario, sentry

BREACH = rulescore.example("breach")
TYPE = "Search the acts, or type a step"


def test_it_opens_on_crowe_and_the_window_and_offers_the_lessons(visit):
    bench = visit(Workbench)
    assert "on Action 1 of Phase 2, with 4 Actions left" in bench.text
    assert "Take the lessons" in bench.text


def test_a_slider_fixes_its_phase_and_one_click_resets_it(visit):
    bench = visit(Workbench)
    chart = bench.charts
    bench.drag("1. climb", 4, 3, 2)
    assert "2 spent , 3 lost" in bench.text
    assert "at 3.6 s" in bench.text
    assert (bench.charts != chart, len(bench.page.store.past)) == (True, 1)
    bench.click("Reset this Phase")
    assert bench.charts == chart


def test_a_slider_cannot_overspend_and_a_stuck_one_says_why(visit):
    bench = visit(Workbench, on=scenario(crowe("move 36 ft", "aim 4 at Sentry", "kneel"), sentry()))
    assert "Lower another slider" in bench.slider("2. aim")["note"]
    assert "same legs" in bench.slider("3. kneel")["note"]
    bench.drag("1. move", 3)
    bench.drag("2. aim", 5)
    assert bench.page.scenario.combatants[0].allocate == ((1, (3, 2, 0)),)
    bench.drag("Combat Actions", 4, 1, 4)
    assert bench.page.scenario.combatants[0].allocate == ((1, (3, 1, 0)),)
    bench.drag("Aim of step 2", 7)
    assert bench.plan("Crowe")[1] == "aim 7 at Sentry"


def test_a_slider_stopped_at_its_limit_says_why_and_fixes_nothing(visit):
    bench = visit(Workbench, on=scenario(crowe("move 18 ft", "aim 4 at Sentry"), sentry()))
    bench.drag("2. aim", 4)
    assert bench.page.scenario.combatants[0].allocate == ()
    assert "Lower another slider" in bench.slider("2. aim")["note"]


def test_removing_someone_says_which_events_go_too(visit):
    bench = visit(Workbench, on=BREACH)
    bench.enter("Combatant", "Guard")
    bench.click("Remove")
    assert "with these events. Undo takes that back. Guard down at Crowe step 3" in bench.text


def test_a_plan_and_its_events_can_be_made_by_picking(visit):
    bench = visit(Workbench, on=scenario(crowe(), sentry("duck")))
    bench.click("Plan")
    bench.enter(TYPE, "kick open a door")
    for kind, answers in {
        "An act": {"Act": "go prone —"},
        "A move": {"Distance (ft)": "18", "Slope": "uphill"},
        "A shot": {"Aim (Actions)": "3", "If the target vanishes": "hold"},
        "An unlisted": {"What they do": "pick the lock", "Seconds": "2", "It uses": "hands"},
        "A wait": {"Until": "Sentry step 1", "Plus seconds": "1"},
    }.items():
        bench.enter("Or pick a step", kind)
        for label, value in answers.items():
            bench.enter(label, value)
        bench.click("Add step")
    bench.click("Move step 2 up", "Delete step 2")
    assert bench.plan("Crowe") == [
        "go prone", "move 18 ft (uphill)", "aim 3 at Sentry or hold", "pick the lock (2 s, hands)",
        "wait until Sentry step 1 + 1 s",
    ]  # fmt: skip
    assert "The whole plan: 18 Actions, over at 7.2 s." in bench.text
    bench.click("Events")
    assert bench.control("Add event") is None
    bench.enter("Or pick an event", "Goes down")
    bench.enter("Who", "Sentry")
    bench.enter("When", "Crowe step 3")
    bench.click("Add event")
    assert (bench.cell("Event 1")["value"], bench.cell("Event 1")["note"]) == (
        "Sentry down at Crowe step 3",
        "at 5.6 s",
    )


@pytest.mark.parametrize("system", ["phases", "rounds"])
def test_every_form_writes_a_line_that_plays(visit, system):
    bench = visit(Workbench, on=scenario(crowe(), sentry("duck"), system=system))
    for tab, chooser, button in (("Plan", "Or pick a step", "Add step"), ("Events", "Or pick an event", "Add event")):
        bench.click(tab)
        for kind in bench.control(chooser)._options_labels[1:]:
            bench.enter(chooser, kind)
            if bench.control("What they do"):
                bench.enter("What they do", "wave")
            bench.click(button)
    assert bench.page.store.problems == ()
    assert len(bench.plan("Crowe")) >= 6
    assert len(bench.page.scenario.events) >= 5


def test_a_mistake_is_shown_beside_its_field_and_the_last_chart_stays(visit):
    bench = visit(Workbench, on=BREACH)
    chart = bench.charts
    bench.click("Plan")
    bench.enter("Step 2", "move 12")
    assert "has no unit" in bench.cell("Step 2")["error"]
    assert "out of date" in bench.text
    assert bench.charts == chart
    assert visit(Workbench).plan("Crowe")[1] == "move 12"


def test_a_refused_figure_stays_in_its_box(visit):
    bench = visit(Workbench, on=BREACH)
    bench.click("Details")
    bench.enter("Combat Actions", "lots")
    bench.enter("Side", "Bandits")
    assert bench.control("Combat Actions").value == "lots"
    assert '"lots" is not a number' in bench.text
    assert "out of date" in bench.text
    bench.enter("Combat Actions", "6")
    assert "out of date" not in bench.text


def test_one_undo_brings_back_someone_removed(visit):
    bench = visit(Workbench, on=BREACH)
    bench.click("Remove")
    assert 'no combatant called "Crowe"' in bench.text
    bench.click("Undo")
    assert bench.page.scenario == BREACH
    bench.click("Redo", "Remove")
    assert "Nobody is here yet" in bench.text


def test_opening_something_offers_to_add_to_the_party(visit):
    bench = visit(Workbench)
    bench.click("Clone")
    bench.enter("Open an example", "Room breach")
    assert bench.page.scenario.names == ("Crowe", "Crowe 2")
    bench.click("Add to them")
    assert bench.page.scenario.names == ("Crowe", "Crowe 2", "Crowe 3", "Guard")


def test_running_the_cell_twice_doubles_nothing(visit):
    visit(Workbench).click("Clone")
    widgets = len(w.widgets.widget._instances)
    again = visit(Workbench)
    assert (again.page.scenario.names, len(again.charts)) == (("Crowe", "Crowe 2"), 1)
    assert len(w.widgets.widget._instances) <= widgets


def test_two_tabs_are_asked_which_to_keep(visit, tmp_path):
    bench = visit(Workbench)
    rulescore.save(BREACH, bench.page.store.autosave.path)
    bench.drag("Combat Actions", 7)
    assert "Another tab has changed" in bench.text
    bench.click("Use the other tab’s")
    assert (bench.page.scenario, "Another tab" in bench.text) == (BREACH, False)


def test_saving_opening_uploading_and_downloading(visit):
    bench = visit(Workbench, on=BREACH)
    bench.click("Files", "Save to library", "Download scenario", "Chart page", "Steps as CSV", "New scenario")
    assert rulescore.loads(bench.downloads["Room breach.yaml"]) == BREACH
    assert "Crowe fires at Guard" in bench.downloads["Room breach.html"]
    bench.upload("bad.yaml", b"combatants: [{nme: A}]")
    assert 'bad.yaml line 1, combatant 1: unknown key "nme"' in bench.text
    bench.upload("huge.yaml", b"", size=10**9)
    assert "past the limit" in bench.text
    bench.click("Open Room breach")
    assert bench.page.scenario == BREACH
    bench.upload("clean.csv", (CASES / "rosters/clean.csv").read_bytes())
    bench.click("Add to the roster")
    assert bench.page.scenario.names == ("Crowe", "Guard", "Vega", "Sørensen", "Sentry")


def test_switching_system_asks_for_just_what_is_missing_and_loses_nothing(visit):
    before = scenario(crowe("sprint 30 m", allocate={1: [2]}), sentry("walk 5 m"))
    bench = visit(Workbench, on=before)
    bench.click("Rounds")
    assert "for Sentry" not in bench.text
    bench.click("Phases")
    assert bench.page.scenario == before
    bench.click("Rounds")
    bench.enter("Athletics for Crowe", "6")
    bench.enter("Running for Crowe", "3")
    assert "at 3 s, as round 1 ends" in bench.text
    bench.click("Plan")
    bench.enter(TYPE, "dodge")
    bench.click("Phases")
    bench.enter("Seconds for Crowe’s “dodge”", "2")
    assert (bench.plan("Crowe")[1], bench.page.store.problems) == ("dodge (2 s)", ())
    assert bench.page.scenario.combatants[0].allocate == ((1, (2, 0)),)


def test_a_round_shows_what_fills_it_and_what_did_not_fit(visit):
    bench = visit(Workbench, on=scenario(crowe("first bolt (2 s)", "second bolt (2 s)"), system="rounds"))
    assert "“second bolt (2 s)” did not fit. 2 s + 2 s is more than 3 s" in bench.text
    bench.drag("Time of step 2", 1)
    assert "first bolt (2 s): 2 s second bolt (1 s): 1 s" in bench.text


@pytest.mark.parametrize("name", example_names())
def test_every_view_of_every_example_draws(visit, name):
    bench = visit(Workbench, on=rulescore.example(name))
    drawn = []
    for view in ("Working", "Ledger", "Timeline", "Progress", "Distance", "Cartridges", "Both systems"):
        bench.click(view)
        drawn += [str(bench.charts)]
    assert len(set(drawn)) >= 4
    assert "Phases Rounds" in bench.text or "The other system needs this first" in bench.text


def test_a_fault_in_a_callback_is_shown_without_a_traceback(visit, monkeypatch):
    bench = visit(Workbench)
    monkeypatch.setattr("rulescore.edits.roster.clone", lambda *_: 1 / 0)
    bench.click("Clone")
    assert "fault of its own" in bench.text
    assert isinstance(bench.page.ui.faults.pop(), ZeroDivisionError)
