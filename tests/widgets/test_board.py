from dataclasses import replace
from fractions import Fraction

import ipywidgets
import pytest

import rulescore
from rulescore import widgets as w
from rulescore.widgets.kit.layout import wake
from tests.story import complaint, crowe, ends, scenario, sentry

MIXING = ("move 36 ft", "aim 4 at Sentry", "kneel")


@pytest.fixture
def board(drive):
    def start(*plan, system="phases", events=(), **figures):
        fight = w.live(scenario(crowe(*plan, **figures), sentry(), system=system, events=events))
        grid = w.Allocations(fight)
        page = drive(grid, w.Progress(fight, everyone=False))
        page.fight, page.grid = fight, grid
        return page

    return start


def traces(page):
    return {trace.get("name"): trace for trace in page.charts[0]["data"]}


def labels(page):
    return [words for trace in page.charts[0]["data"] for words in trace.get("text", ())]


def test_a_cell_fixes_its_phase_and_one_click_resets_it(board):
    page = board("climb through a window")
    chart = page.charts
    assert "6 of 6 Actions done at 2.4 s" in page.text
    page.drag("1. climb through a window, Phase 1", 4, 3, 2)
    assert "Phase 1 reset" in page.text
    assert "Actions spent 2 of 5 3 lost" in page.text
    assert "done at 3.6 s" in page.text
    assert page.grid.value == {1: [2]}
    assert len(page.fight.past) == 1
    page.click("Reset Phase 1")
    assert page.charts == chart
    assert page.grid.value == {}


def test_progress_labels_each_finish_and_shows_the_default_once_anything_is_fixed(board):
    page = board("move 30 ft", "aim 4 at Sentry")
    assert "default split" not in traces(page)
    assert [words[5:-4] for words in labels(page) if "✓" in words] == ["✓ 2 s", "✓ 3.6 s"]
    page.drag("2. aim 4 at Sentry, Phase 1", 2)
    assert [words[5:-4] for words in labels(page) if "✓" in words] == ["✓ 2.8 s, 0.8 s later", "✓ 2 s, 1.6 s sooner"]
    assert max(filter(None, traces(page)["default split"]["x"])) == 3.6


def test_a_phase_slid_away_and_back_is_not_fixed(board):
    page = board("climb through a window")
    page.drag("1. climb", 2)
    page.drag("1. climb", 5)
    assert page.grid.value == {}


def test_a_rise_takes_from_another_step_which_gets_it_back_within_the_drag(board):
    page = board(*MIXING)
    page.drag("2. aim", 2, 1)
    assert page.grid.value == {1: [4, 1, 0]}
    page.drag("1. move", 5, 3)
    assert page.grid.value == {1: [3, 1, 0]}


@pytest.mark.parametrize(("moved", "aim"), [(0, 4), (1, 2)])
def test_aim_can_be_slid_as_far_as_it_would_count(board, moved, aim):
    page = board(*MIXING)
    page.drag("1. move", moved)
    page.drag("2. aim", 5)
    assert page.grid.value == {1: [moved, aim, 0]}


def test_a_capped_or_barred_cell_says_which_rule(board):
    page = board(*MIXING)
    assert "it can take 2 Actions at most. " in page.html
    assert "[P8 · game text]" in page.html
    assert "it can take none. It needs the same legs" in page.html
    page.drag("3. kneel, Phase 1", 1)
    assert page.grid.value == {}


def test_actions_that_a_step_can_no_longer_use_are_kept_and_explained(board):
    page = board("kick open a door", "move 60 ft")
    page.drag("1. kick", 1)
    assert page.grid.value == {1: [1, 3]}
    assert "3 of these 3 cannot be used. It needs the same legs" in page.html


def test_value_reads_sets_and_is_observed_even_out_of_sight(board):
    page, seen = board(*MIXING), []
    page.grid.observe(lambda change: seen.append(change.new), "value")
    page.grid.value = {1: (3, 2), 2: [1]}
    assert page.fight.scenario.combatants[0].allocate == ((1, (3, 2)), (2, (1,)))
    assert page.value("2. aim 4 at Sentry, Phase 1") == "2"
    wake(page.grid, False)
    page.fight.undo()
    page.fight.redo()
    page.fight.choose("Sentry")
    assert seen == [{1: [3, 2], 2: [1]}, {}, {1: [3, 2], 2: [1]}, {}]


def test_a_named_board_stays_with_that_person():
    fight = w.live(scenario(sentry(), crowe(*MIXING, allocate={1: [3, 2]})))
    grid = w.Allocations(fight, "Crowe")
    fight.edit(lambda old: replace(old, combatants=old.combatants[::-1]))
    assert grid.value == {1: [3, 2]}
    fight.edit(lambda old: replace(old, combatants=(replace(old.combatants[0], name="Rook"), old.combatants[1])))
    assert grid.value == {1: [3, 2]}
    fight.edit(lambda old: replace(old, combatants=old.combatants[1:]))
    assert complaint(setattr, grid, "value", {1: [1]})
    fight.undo()
    assert grid.value == {1: [3, 2]}


def test_two_fights_boards_can_be_linked(board):
    one, other = board(*MIXING), board(*MIXING, actions=6)
    ipywidgets.link((one.grid, "value"), (other.grid, "value"))
    one.drag("2. aim", 2)
    assert other.fight.scenario.combatants[0].allocate == ((1, (3, 2, 0)),)


@pytest.mark.parametrize("wrong", [3, [3, 2], {1: 3}, {0: [1]}, {1: [-1]}, {1: [1.5]}, {1: [1, 1, 1, 1]}])
def test_a_wrong_value_gets_a_sentence_and_changes_nothing(board, wrong):
    page = board(*MIXING, allocate={1: [3, 2]})
    assert complaint(setattr, page.grid, "value", wrong)
    assert page.grid.value == {1: [3, 2]}
    assert len(page.fight.past) == 0


def test_a_phase_that_has_begun_is_shown_as_played(drive):
    fight = w.live(scenario(crowe("move 90 ft", allocate={1: [4], 2: [4]})))
    grid = w.Allocations(fight)
    page = drive(grid)
    fight.go_to(Fraction(1))
    assert "Phase 1 has begun" in complaint(setattr, grid, "value", {1: [5]})
    page.drag("1. move 90 ft, Phase 3", 2)
    assert grid.value == {1: [4], 2: [4], 3: [2]}
    assert "Phase 1 played" in page.text
    assert [name for name in page.names if "Phase 1" in name] == []
    page.click("Reset all Phases")
    assert fight.scenario.combatants[0].allocate == ((1, (4,)),)


def test_an_allocation_larger_than_the_phase_is_kept_as_written(board):
    page = board(*MIXING, allocate={1: [3, 2]})
    page.fight.scenario = rulescore.vary(page.fight.scenario, {"Crowe actions": 4})
    assert page.grid.value == {1: [3, 2]}
    assert "1 of these 2 cannot be used. The Phase runs out first." in page.html


def test_a_long_plan_is_shown_twelve_phases_at_a_time(board):
    page = board("open a door", "move 600 ft")
    assert "Phase 12" in page.text
    assert "Phase 13" not in page.text
    assert page.charts[0]["layout"]["xaxis"]["range"] == [0, 24]
    page.click("Later ›")
    assert "open a door" not in page.grid.content.decode() + str(page.charts)
    assert page.charts[0]["layout"]["xaxis"]["range"] == [24, 44]
    page.drag("2. move 600 ft, Phase 13", 1)
    assert page.grid.value == {13: [0, 1]}
    assert ends(page.fight.timeline)[1] == 42.8


def test_orders_are_shown_but_cannot_be_slid(board):
    page = board("move 60 ft", events=["Crowe has new orders at 2 s: go prone"])
    assert "2. go prone" in page.text
    assert [name for name in page.names if "go prone" in name] == []


def test_while_there_is_a_mistake_the_last_board_is_dimmed(board):
    page = board(*MIXING, allocate={1: [3, 2]})
    page.fight.edit(lambda fight: replace(fight, combatants=fight.combatants[:1]))
    assert page.fight.problems
    assert "rs-allot rs-stale" in page.html
    assert [name for name in page.names if "Phase 1" in name] == ["Reset Phase 1"]


def test_a_round_shows_what_fills_it_and_what_did_not_fit(board):
    page = board("first bolt (2 s)", "second bolt (2 s)", "walk 8 m", system="rounds")
    assert "1. first bolt (2 s) 2 s 2 of 2 s done at 3 s" in page.text
    assert "Round 1, “second bolt (2 s)”: it does not fit. 2 s + 2 s is more than 3 s" in page.html
    assert page.grid.controls == {}


def test_the_board_follows_a_steps_own_slider(drive):
    fight = w.live(scenario(crowe("first bolt (2 s)", "second bolt (2 s)"), system="rounds"))
    page = drive(w.Allocations(fight), w.Figures(fight))
    page.drag("Time to “second bolt” in step 2", 1)
    assert "2. second bolt (1 s) 1 s 1 of 1 s done at 3 s" in page.text


def test_the_dimmed_result_is_of_whoever_is_chosen_after_a_removal(drive):
    fight = w.live(scenario(crowe("kneel"), sentry("aim 2 at Crowe")))
    page = drive(w.Combatants(fight), w.Headline(fight), w.Progress(fight, everyone=False))
    page.click("Remove")
    assert "Sentry fires at Crowe" in page.text
    assert "kneel" not in page.text + str(page.charts)


def test_a_wait_is_one_band_and_no_loss(drive):
    page = drive(w.Allocations(w.live(scenario(crowe("wait 4 s", "move 30 ft")))))
    assert "--from:0.0%;--to:50.0%" in page.html
    assert "lost" not in page.text
    assert "rs-barred" not in page.html
