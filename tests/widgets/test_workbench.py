import re
from fractions import Fraction

import pytest

import rulescore
from rulescore import widgets as w
from rulescore.core.files.examples import example_names
from rulescore.core.model.combatant import Combatant
from tests.story import complaint, crowe, ends, person, scenario, sentry

BREACH = rulescore.example("breach")
TYPE = "Add a step"


@pytest.fixture
def bench(visit):
    return lambda on=None: visit("workbench", on)


@pytest.fixture
def shelf(bench, drive):
    """The library, beside what changes the open scenario."""

    def start(on):
        fight = bench(on).fight
        page = drive(w.Toolbar(fight), w.Figures(fight), w.Library(fight))
        page.fight = fight
        return page

    return start


def plan(page, name="Crowe"):
    return [step.text for step in page.fight.scenario.combatant(name).plan]


def allocated(page):
    return page.fight.scenario.combatants[0].allocate


def test_it_opens_on_crowe_and_the_window_and_offers_the_lessons(bench):
    page = bench()
    assert "on Action 1 of Phase 2 (2.4 s), with 4 Actions left" in page.text
    assert '<a href="#lessons/1-phases">the lessons</a>' in page.html


def test_widgets_on_one_scenario_follow_each_other_and_python(drive, tmp_path):
    fight = w.live(rulescore.example("window"))
    page = drive(w.Slider(fight, "Crowe actions"), w.Account(fight), w.Progress(fight))
    page.drag("Crowe: Combat Actions", 6)
    assert fight.scenario.combatants[0].actions == 6
    assert "✓ 2 s" in str(page.charts)
    fight.scenario = rulescore.vary(fight.scenario, {"Crowe actions": 2})
    assert page.value("Crowe: Combat Actions") == "2"
    assert "on Action 2 of Phase 3 (6 s)" in page.text
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", sorted(set(w.__all__) - {"Columns", "Stack", "Tabs", "Slider", "campaign", "live"}))
def test_each_widget_stands_alone_on_any_scenario(drive, name):
    fight = w.live(rulescore.Scenario())
    page = drive(getattr(w, name)(fight))
    drawn = {page.html}
    for each in (*map(rulescore.example, example_names()), rulescore.vary(BREACH, {"Crowe": ["fly"]})):
        fight.scenario = each
        drawn.add(page.html)
    assert len(drawn) > 1 or name in ("Importer", "Library")
    assert not any("cannot be shown" in html for html in drawn)


def test_shots_lists_a_fights_opening_and_records_a_result(drive):
    fight = w.live(rulescore.example("trail-ambush"))
    timeline, page = fight.playable(), drive(w.Shots(fight))
    first, last = timeline.shots[0], timeline.shots[-1]
    assert "The firing goes on" in page.text
    assert f"Result of {last.name}" not in page.html
    page.enter(f"Result of {first.name}", "down")
    assert fight.playable().lane(first.target).down == first.at


def test_a_slider_for_no_number_says_so_in_its_cell():
    assert 'Did you mean "Crowe actions"' in complaint(w.Slider, w.live(BREACH), "Crow actions")


def test_removing_someone_says_which_events_go_too(bench):
    page = bench(BREACH)
    page.enter("Combatant", "Guard")
    page.click("Remove")
    assert "“Guard down at Crowe step 3”" in page.find("Remove")[0].notice.words


def test_details_take_a_sidearm_with_figures_of_its_own(bench):
    page = bench(scenario(crowe(weapon="M16")))
    page.click("Details")
    page.enter("Sidearm", "M1911A1")
    page.enter("Sidearm loaded", "2")
    assert [(gun.name, gun.loaded) for gun in page.fight.chosen.guns] == [("M16", None), ("M1911A1", 2)]


def test_a_mistake_is_shown_beside_its_field_and_the_last_chart_stays(bench):
    page = bench(BREACH)
    chart = page.charts
    page.click("Plan")
    page.enter("Step 2", "move 12")
    assert page.text.count("has no unit") == 1
    assert "out of date" in page.text
    assert page.charts == chart
    assert plan(bench())[1] == "move 12"


def test_a_mistake_out_of_sight_is_pointed_to(bench):
    page = bench(rulescore.vary(BREACH, {"Guard": ["move 12"]}))
    page.click("Events")
    assert "has no unit" not in page.text
    page.click("Show Guard, step 1")
    assert page.value("Step 1") == "move 12"
    assert page.text.count("has no unit") == 1


def test_it_opens_on_the_plan_the_board_and_two_charts_with_six_tabs(bench):
    page = bench(BREACH)
    assert page.value("Step 1") == "kick open a door"
    assert len(page.charts) == 2
    assert "New scenario" in page.names
    assert any(name.startswith("1. kick open a door") for name in page.names)
    bars = [bar.partition("<details")[0] for bar in re.findall(r'aria-label="Tabs">(.*?)</div>', page.html)]
    assert "".join(bars).count("<button") == 6
    assert page.html.count("<summary>More") == 1


def test_add_gives_a_blank_person_and_no_red(bench):
    page = bench(BREACH)
    page.click("Add")
    assert page.fight.chosen == Combatant("New combatant")
    page.click("New scenario", "Add")
    assert re.findall("rs-(?:bad|wrong|error)", page.html) == []


def test_the_enemy_asks_who_that_is_and_setting_can_change_the_answer(bench):
    sides = (crowe(side="Police", weapon="M16"), sentry(side="Robbers"), person("Teller", side="Staff"))
    page = bench(scenario(*sides))
    page.enter(TYPE, "keep firing at the enemy with aim 2")
    assert "Enemies of Police" in page.text
    page.enter("Robbers", True)
    assert {shot.target for shot in page.fight.playable().shots} == {"Sentry"}
    page.click("Setting")
    page.enter("Staff", True)
    page.enter("Robbers", False)
    assert bench().fight.scenario.enemies == (("Police", ("Staff",)),)


@pytest.mark.parametrize(
    ("answer", "name", "capacity"),
    [("A new weapon", "Old Betsy", None), ("Keep the M16’s figures", "Old Betsy", 30), ("Cancel", "M16", 30)],
)
def test_an_unlisted_weapon_typed_over_a_listed_one_is_asked_about(bench, answer, name, capacity):
    page = bench(scenario(crowe(weapon="M16")))
    page.click("Details")
    page.enter("Weapon", "Old Betsy")
    page.click(answer)
    assert page.fight.chosen.weapon.name == name
    assert page.fight.chosen.weapon.capacity == capacity


def test_one_click_accepts_a_hint(bench):
    page = bench(BREACH)
    page.click("Plan")
    page.enter("Step 1", "kick open a dor")
    page.click("Use “kick open a door”")
    assert plan(page)[0] == "kick open a door"
    assert page.fight.problems == ()


def test_a_refused_figure_stays_in_its_box_until_the_box_is_gone(bench):
    page = bench(BREACH)
    page.click("Details")
    page.enter("Combat Actions", "lots")
    page.enter("Side", "Bandits")
    assert 'data-value="lots"' in page.html
    assert '"lots" is not a number' in page.text
    page.click("Rounds", "Phases")
    assert "lots" not in page.html
    assert "rs-stale" not in page.html


def test_an_answer_lands_on_whom_it_was_typed_for_though_the_rows_have_moved(bench):
    page = bench(scenario(*(person(name, "kneel") for name in "ABC"), system="rounds"))
    page.click("Phases")
    view, second, _ = page.find("Combat Actions for B")
    page.enter("Combat Actions for A", "3")
    page.send(view, second, "4")
    assert [who.actions for who in page.fight.scenario.combatants] == [3, 4, None]


def test_a_button_pressed_twice_acts_on_its_own_step_only(bench):
    page = bench(scenario(crowe("go prone", "kneel", "duck", "turn")))
    page.click("Plan")
    view, up, _ = page.find("Move step 4 up")
    _, delete, _ = page.find("Delete step 1")
    for key in (delete, delete, up, up):
        page.send(view, key)
    assert plan(page) == ["turn", "kneel", "duck"]


def test_one_undo_brings_back_someone_removed(bench):
    page = bench(BREACH)
    page.click("Remove")
    assert 'No combatant called "Crowe"' in page.text
    page.click("Undo")
    assert page.fight.scenario == BREACH
    page.click("Redo", "Remove")
    assert "Nobody is here yet" in page.text


def test_opening_something_offers_to_add_to_the_party(bench):
    page = bench()
    page.click("Clone")
    page.enter("Open an example", "Room breach")
    assert page.fight.scenario.names == ("Crowe", "Crowe 2")
    page.click("Add to them")
    assert page.fight.scenario.names == ("Crowe", "Crowe 2", "Crowe 3", "Guard")


def test_two_tabs_are_asked_which_to_keep(bench):
    page = bench()
    rulescore.save(BREACH, page.fight.autosave.path)
    page.drag("Combat Actions", 7)
    assert "Another tab has changed" in page.text
    page.click("Use the other tab’s")
    assert page.fight.scenario == BREACH
    assert "Another tab" not in page.text


def test_saving_opening_uploading_and_downloading(shelf):
    page = shelf(BREACH)
    page.click("Save to library", "Download scenario", "Chart page", "Steps as CSV", "New scenario")
    assert rulescore.loads(page.downloads["Room breach.yaml"]) == rulescore.encounter("room breach") == BREACH
    assert "Crowe fires at Guard" in page.downloads["Room breach.html"]
    assert page.fight.scenario.notes == ""
    page.upload("bad.yaml", b"combatants: [{nme: A}]")
    assert 'bad.yaml line 1, combatant 1: unknown key "nme"' in page.text
    page.upload("huge.yaml", b"", size=10**9)
    assert "past the limit" in page.text
    page.click("Open Room breach")
    assert page.fight.scenario == BREACH
    assert 'Did you mean "Room breach"' in complaint(rulescore.encounter, "Room breech")


def saved_actions(page):
    library = page.fight.library
    return {path.stem: library.read(path).combatants[0].actions for path in library.saved()}


def test_save_goes_to_the_encounter_that_was_opened(shelf):
    page = shelf(scenario(crowe(), title="Docks"))
    page.click("Save to library")
    page.drag("Combat Actions", 6)
    page.click("Save to library")
    page.click(f"Restore {page.fight.library.binned()[0].stem}", "Open Docks 2", "Replace them")
    page.drag("Combat Actions", 7)
    page.click("Save to library")
    assert saved_actions(page) == {"Docks": 6, "Docks 2": 7}
    page.enter("Name of Docks 2", "Pier")
    page.click("Save to library")
    assert saved_actions(page) == {"Docks": 6, "Pier": 7}
    page.enter("Scenario", "Docks")
    page.click("Save to library")
    assert saved_actions(page) == {"Docks": 6, "Pier": 7}
    page.click("Keep both")
    assert saved_actions(page) == {"Docks": 6, "Docks 2": 7, "Pier": 7}


def test_delete_after_a_rename_deletes_the_one_renamed(shelf):
    page = shelf(BREACH)
    page.click("Save to library", "Copy Room breach")
    view, delete, _ = page.find("Delete Room breach")
    page.enter("Name of Room breach", "Zoo")
    page.send(view, delete)
    assert list(saved_actions(page)) == ["Room breach copy"]


def test_switching_system_asks_for_just_what_is_missing_and_loses_nothing(bench):
    before = scenario(crowe("sprint 30 m", allocate={1: [2]}), sentry("walk 5 m"))
    page = bench(before)
    page.click("Rounds")
    assert "for Sentry" not in page.text
    page.click("Phases")
    assert page.fight.scenario == before
    page.click("Rounds")
    page.enter("Athletics for Crowe", "6")
    page.enter("Running for Crowe", "3")
    assert "at the end of round 1 (3 s)" in page.text
    page.click("Plan")
    page.enter(TYPE, "dodge")
    page.click("Phases")
    page.enter("Seconds for Crowe’s “dodge”", "2")
    assert plan(page)[1] == "dodge (2 s)"
    assert page.fight.problems == ()
    assert allocated(page) == ((1, (2, 0)),)


def test_a_change_during_play_applies_from_the_clock(bench):
    page = bench(scenario(crowe("move 90 ft"), now="4 s"))
    page.drag("Combat Actions", 1)
    assert ends(page.fight.current) == [14]


def test_a_change_that_can_only_rewrite_the_past_offers_rewind(bench):
    page = bench(scenario(crowe("move 90 ft"), now="4 s"))
    before = page.fight.scenario
    page.click("Rounds", "Cancel")
    assert page.fight.scenario == before
    page.click("Rounds", "Rewind to preparation", "Rounds")
    assert page.fight.scenario.system == "rounds"


def test_a_hidden_tab_is_not_drawn_until_it_is_shown_again(bench):
    page = bench()
    page.click("Account")
    page.drag("Combat Actions", 2)
    page.click("Timeline")
    assert "Phase 3" in str(page.charts[-1])


def test_a_fault_in_a_callback_is_shown_without_a_traceback(bench, monkeypatch):
    monkeypatch.setattr("rulescore.core.edits.roster.clone", lambda *_: 1 / 0)
    page = bench()
    page.click("Clone")
    assert "fault of its own" in page.text
    assert isinstance(page.find("Clone")[0].faults.pop(), ZeroDivisionError)


def test_combat_actions_changed_during_play_get_a_slider_of_their_own(bench):
    page = bench(scenario(crowe("move 90 ft"), now="2 s"))
    page.drag("Combat Actions", 2)
    assert page.value("Combat Actions from 2 s") == "2"
    page.drag("Combat Actions from 2 s", 10)
    assert ends(page.fight.timeline) == [4]


def test_details_date_what_is_changed_during_play(bench):
    page = bench(scenario(crowe("move 90 ft"), now="2 s"))
    page.click("Details")
    page.enter("Combat Actions", "3")
    assert "is now under Events: Crowe has 3 actions at 2 s" in page.text


def test_a_first_person_and_their_first_step_show_no_red(bench):
    page = bench()
    page.click("New scenario", "Add", "Plan")
    page.enter("Add a step", "kneel")
    assert "Combat Actions for New combatant" in page.text
    assert "rs-bad" not in page.html


def test_a_cancelled_event_is_not_marked_as_played(drive):
    fight = w.live(
        rulescore.loads("combatants: [{name: Crowe, actions: 5, plan: [move 90 ft]}]\nevents: [Crowe down at 4 s]")
    )
    page = drive(w.Events(fight))
    fight.go_to(Fraction(1))
    page.click("Delete event 1")
    assert "Crowe down at 4 s cancelled" in page.text
    assert "played" not in page.text
