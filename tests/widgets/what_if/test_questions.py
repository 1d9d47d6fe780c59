import asyncio
from dataclasses import replace

import pytest

import rulescore
from rulescore.core.edits import plans, roster
from rulescore.what_if.races import Winner
from rulescore.what_if.sweep_chart import WINNER_LEVELS
from rulescore.widgets import Slider, live
from rulescore.widgets.kit.jobs import Pace
from rulescore.widgets.what_if import AimOrShoot, BreakEven, Compare, Race, Sweep
from rulescore.widgets.what_if.question_view import QuestionView
from tests.story import add_steps, crowe, scenario, sentry

MINE = scenario(crowe("move 18 ft", "aim 2 at Sentry"), sentry("draw", "snap shot at Crowe"), title="Mine")
BREACH = rulescore.example("breach")


@pytest.fixture
def one_run_a_slice(monkeypatch):
    monkeypatch.setattr(QuestionView, "pace", Pace(at_once=1e-9, lull=0, slice=0, rest=0, report=0))


async def until(page, words):
    for _ in range(20_000):
        if words in page.text:
            return
        await asyncio.sleep(0)
    raise AssertionError(f"{words!r} never came: {page.text}")


def saved(page):
    return rulescore.load(page.fight.autosave.path)


def test_a_race_picked_on_the_page_is_the_race_in_its_other_questions(visit):
    page = visit("what-if", on=rulescore.example("grenade"))
    page.enter("This moment", "Slow step 3")
    page.enter("Against this one", "Grenade explodes")
    page.click("Break-even")
    assert "Slow finishes first if Slow has 18 ft to cover" in page.text


@pytest.mark.parametrize(
    ("question", "label", "one", "other"),
    [
        (Race, "This moment", "Crowe step 1", "Crowe step 2"),
        (BreakEven, "This moment", "Crowe step 1", "Crowe step 2"),
        (AimOrShoot, "The shot", "Crowe step 3", "Guard step 3"),
    ],
)
def test_two_of_a_kind_keep_their_own_questions(drive, question, label, one, other):
    fight = live(BREACH)
    first, second = drive(question(fight, one)), drive(question(fight, other))
    Slider(fight, "Guard actions").value = 6
    assert first.value(label)[:12] == one
    assert second.value(label)[:12] == other
    first.enter(label, other)
    second.enter(label, one)
    assert first.value(label)[:12] == other
    assert second.value(label)[:12] == one


@pytest.mark.parametrize(
    ("question", "example", "answer"),
    [
        (Race, "breach", "Crowe fires first, on Action 2 of Phase 2 (2.8 s)"),
        (Compare, "breach", "Fork a variant, change it"),
        (Sweep, "breach", "Across 144 cases, Crowe fires first in 70"),
        (BreakEven, "breach", "Guard fires first if"),
        (AimOrShoot, "ambush", "one shot of aim 6"),
    ],
)
def test_each_question_stands_alone(drive, question, example, answer):
    assert answer in drive(question(live(rulescore.example(example)))).text


def test_the_best_aim_for_the_time_there_is(drive):
    page = drive(AimOrShoot(live(rulescore.example("ambush"))))
    assert "one shot of aim 6: 68% to hit" in page.text
    assert "harder to hit, throughout. We assume that each shot has its own roll" in page.text
    page.drag("Time available", 4)
    assert "one shot of aim 4: 54% to hit" in page.text


def test_the_open_scenario_goes_along_and_can_be_tried_under_rounds(visit):
    page = visit("what-if", on=MINE)
    assert "It is a tie: both come at the end of Phase 1 (2 s)" in page.text
    page.enter("Against this one", "A time")
    assert "at Sentry” comes first, by 1 s" in page.text
    page.click("Rounds", "Aim or shoot?")
    assert "Rounds have no aim" in page.text
    assert page.charts == []
    assert page.fight.scenario == MINE


def test_what_if_follows_a_scenario_opened_in_another_tab(visit):
    page = visit("what-if", on=MINE)
    page.enter("This moment", "Sentry step 1")
    rulescore.save(rulescore.example("revolver"), page.fight.autosave.path)
    page.views[1].receive({"returned": True}, [])
    assert "It is a tie: both come at the end of round 1 (3 s)" in page.text
    assert page.value("This moment").startswith("Ash step 1, first shot")
    assert page.value("Against this one").startswith("Gunner step 1, first shot")
    page.enter("This moment", "Ash step 1, all done")
    assert "comes first, by 3 s, at the end of round 1 (3 s), with 1 round to spare" in page.text


def test_a_change_to_ones_own_scenario_turns_the_page_to_it(visit):
    page = visit("what-if")
    page.fight.open(MINE)
    assert "It is a tie: both come at the end of Phase 1 (2 s)" in page.text


@pytest.mark.parametrize(("question", "label"), [(Race, "Against this one"), (AimOrShoot, "The shot")])
def test_a_picked_shot_stays_the_same_shot_through_edits(drive, question, label):
    fight = live(
        scenario(crowe("aim 9 at Sentry (50%)"), sentry("kneel", "aim 2 at Crowe (9%)", "aim 3 at Crowe (9%)"))
    )
    page = drive(question(fight))
    page.enter(label, "Sentry step 3")
    fight.edit(plans.delete_step, 1, 0)
    assert page.value(label) == "Sentry step 2: aim 3 at Crowe (9%)"
    fight.edit(roster.rename, 1, "Ivo")
    fight.edit(add_steps, 1, "aim 1 at Crowe (9%); kneel", 0)
    assert page.value(label) == "Ivo step 4: aim 3 at Crowe (9%)"
    fight.edit(plans.delete_step, 1, 3)
    assert question is AimOrShoot or "The step that you chose is gone" in page.text
    fight.undo()
    assert page.value(label) == "Ivo step 4: aim 3 at Crowe (9%)"


def test_a_step_chosen_in_one_scenario_is_not_missed_in_the_next(drive):
    fight = live(MINE)
    page = drive(Race(fight))
    page.enter("This moment", "Sentry step 1")
    fight.open(BREACH)
    assert "The step that you chose" not in page.text
    assert page.value("This moment").startswith("Crowe step 3")


def test_a_races_flags_name_only_the_racers(drive):
    page = drive(Race(live(rulescore.example("bank-raid"))))
    assert "<b>1st: Crowe (2 s)</b>" in str(page.charts[0])


def test_a_long_menu_is_grouped_by_person_and_can_be_searched(drive):
    page = drive(Sweep(live(rulescore.example("bank-raid"))))
    assert '<optgroup label="Vega"><option value="Vega: Combat Actions">' in page.html
    page.enter("Search: Vary", "skill vega")
    assert "Crowe: Gun skill" not in page.names
    page.click("Vega: Gun skill")
    assert page.value("Vary") == "Vega: Gun skill"
    assert page.value("Search: Vary") == ""
    page.enter("Search: Vary", "zebra")
    assert "0 match" in page.text


def test_a_step_never_races_itself(drive):
    page = drive(Race(live(MINE)))
    page.enter("This moment", "Sentry step 2")
    assert page.value("Against this one").startswith("Crowe step 2")
    page.enter("Against this one", "Sentry step 2")
    assert "cannot race itself" in page.text


def test_a_variant_is_saved_from_its_fork_and_leaves_the_scenario_alone(visit):
    page = visit("what-if", on=MINE)
    page.click("Compare", "Fork a variant")
    page.enter("Variant’s name", "Closer")
    page.enter("Step 1", "move 6 ft")
    page = visit("what-if")
    page.click("Compare")
    assert "on Action 5 of Phase 1 (2 s); in “Closer”, on Action 3 of Phase 1 (1.2 s)" in page.text
    assert saved(page).combatants == MINE.combatants
    page.click("Adopt Closer")
    assert saved(page).combatant("Crowe").plan[0].text == "move 6 ft"
    assert dict(saved(page).variants)["Before Closer"].combatants == MINE.combatants


def test_discarding_a_variant_can_be_undone(visit):
    page = visit("what-if", on=MINE)
    page.click("Compare", "Fork a variant")
    page.enter("Step 1", "move 6 ft")
    for way_back in ("Bring it back", "Undo"):
        page.click("Discard Variant")
        assert saved(page).variants == ()
        assert "Step 1" not in page.names
        page.click(way_back)
        assert page.value("Step 1") == "move 6 ft"


def test_a_variant_stays_with_its_own_scenario(visit):
    page = visit("what-if", on=MINE)
    page.click("Compare", "Fork a variant")
    page.fight.open(replace(BREACH, title="Another"))
    assert saved(page).variants == ()
    assert "Step 1" not in page.names
    assert [len(rulescore.load(path).variants) for path in page.fight.library.binned()] == [1]


def test_a_change_to_a_variant_is_undone_and_redone(visit):
    page = visit("what-if", on=MINE)
    page.click("Compare", "Fork a variant")
    page.enter("Step 1", "move 6 ft")
    page.click("Undo")
    assert page.value("Step 1") == "move 18 ft"
    page.click("Redo")
    assert page.value("Step 1") == "move 6 ft"


def test_a_sweep_starts_on_the_racers_and_remembers_what_was_picked(visit):
    page = visit("what-if", on=rulescore.example("grenade"))
    page.enter("This moment", "Slow step 3")
    page.enter("Against this one", "Grenade explodes")
    page.click("Sweep")
    assert page.value("Vary") == "Slow: Combat Actions"
    assert page.value("And").startswith("Slow: Distance")
    page.enter("And", "Fast: Combat Actions")
    page.click("Rounds", "Phases")
    page.enter("And: to", "7")
    page.enter("Vary", "Slow: Distance")
    assert page.value("And") == "Fast: Combat Actions"
    assert page.value("And: to") == "7"
    page.fight.open(BREACH)
    assert page.value("Vary") == "Crowe: Combat Actions"
    assert page.value("And") == "Guard: Combat Actions"


def level_at(grid, x, y):
    places = list(zip(grid["x"], grid["y"], strict=True))
    return grid["z"][places.index((x, y))]


def test_a_sweep_is_coloured_by_who_wins_and_a_click_opens_that_cell(drive):
    fight = live(BREACH)
    page = drive(Sweep(fight))
    grid, *over = page.charts[0]["data"]
    assert level_at(grid, 5, 4) == WINNER_LEVELS[Winner.FIRST]
    assert level_at(grid, 5, 6) == WINNER_LEVELS[Winner.SECOND]
    assert [trace["name"] for trace in over if "name" in trace] == [
        "Crowe fires first",
        "Guard fires first",
        "It is a tie",
    ]
    page.click_chart(5.4, 5.6)
    assert "With Crowe actions 5, Guard actions 6 Guard fires first" in page.text
    assert len(page.charts) == 2
    page.click("Keep this cell as a variant")
    assert fight.scenario.variants[0][1].combatant("Guard").actions == 6
    page.enter("Plot", "Time of the first moment")
    assert level_at(page.charts[0]["data"][0], 5, 4) == 2.8
    page.enter("Vary: to", "0")
    assert "is empty" in page.text


def test_a_long_sweep_shows_progress_and_can_be_stopped(drive, one_run_a_slice):
    async def use():
        page = drive(Sweep(live(BREACH)))
        assert "1 of 144" in page.text
        await until(page, "3 of 144")
        page.click("Stop")
        await asyncio.sleep(0.01)
        assert "Unfinished: in the first 3 of 144 cases" in page.text
        page.click("Carry on")
        await until(page, "Across 144 cases")
        assert "Carry on" not in page.names

    asyncio.run(use())


def test_a_break_even_left_part_way_says_so_and_goes_on_when_shown_again(visit, one_run_a_slice):
    async def use():
        page = visit("what-if", on=BREACH)
        page.click("Break-even", "Race")
        await asyncio.sleep(0.01)
        page.click("Break-even")
        assert "Unfinished: 0 of" in page.text
        await until(page, "other numbers did not flip it")
        while "Stop" in page.names:
            await asyncio.sleep(0)
        assert "Unfinished" not in page.text
        assert "Guard fires first if" in page.text

    asyncio.run(use())
