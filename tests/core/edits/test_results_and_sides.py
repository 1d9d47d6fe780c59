"""Results follow their shots, and a side changes as one."""

from fractions import Fraction

import pytest

import rulescore
from rulescore.core.edits import merging, plans, roster, supposed_results
from rulescore.core.files.scenario_reader import read_draft
from rulescore.core.model.rolls import Roll, ShotName
from rulescore.core.numbers import sides
from rulescore.core.numbers.catalogue import find_number
from tests.story import add_steps, complaint, crowe, person, scenario, sentry

ROLLED = scenario(
    crowe("kneel", "aim 2 at Sentry (40%)"),
    sentry(),
    events=["Crowe has more orders at 1 s: duck; attack Sentry 2 times"],
    results={"Crowe step 2": "miss", "Crowe step 4 shot 2": "hit"},
)


def recorded(fight):
    assert read_draft(rulescore.dumps(fight).encode(), "a").results == fight.results
    return [f"{shot}: {roll}" for shot, roll in fight.results]


@pytest.mark.parametrize(
    ("edited", "first", "second"),
    [
        (roster.rename(ROLLED, 0, "Sgt: Crowe #1"), "Sgt: Crowe #1 step 2", "Sgt: Crowe #1 step 4 shot 2"),
        (add_steps(ROLLED, 0, "turn", at=0), "Crowe step 3", "Crowe step 5 shot 2"),
        (plans.move_step(ROLLED, 0, 1, 0), "Crowe step 1", "Crowe step 4 shot 2"),
        (plans.delete_step(ROLLED, 0, 1), "Crowe step ?", "Crowe step 3 shot 2"),
        (plans.set_step(ROLLED, 0, 1, "turn"), "Crowe step ?", "Crowe step 4 shot 2"),
        (plans.set_step(ROLLED, 0, 1, "aim 0 at Sentry"), "Crowe step 2", "Crowe step 4 shot 2"),
        (plans.set_plans(ROLLED, {0: ["aim 2 at Sentry (40%)"]}), "Crowe step 1", "Crowe step 3 shot 2"),
        (
            plans.set_event(ROLLED, 0, "Crowe has more orders at 1 s: attack Sentry 2 times"),
            "Crowe step 2",
            "Crowe step 3 shot 2",
        ),
        (plans.delete_step(plans.delete_event(ROLLED, 0), 0, 1), "Crowe step ? shot 2", "Crowe step ?"),
    ],
)
def test_a_result_follows_its_shot(edited, first, second):
    assert recorded(edited) == [f"{first}: miss", f"{second}: hit"]


def test_a_result_is_recorded_changed_and_cleared():
    shot = ShotName("Crowe", 2)
    assert recorded(supposed_results.suppose(ROLLED, shot, Roll.DOWN))[0] == "Crowe step 2: down"
    assert recorded(supposed_results.suppose(ROLLED, shot, None)) == ["Crowe step 4 shot 2: hit"]
    assert "is not a shot" in complaint(supposed_results.suppose, ROLLED, ShotName("Crowe", 1), Roll.HIT)


def test_results_come_and_go_with_their_shooter():
    assert recorded(roster.remove(ROLLED, 0)) == []
    assert recorded(merging.merge(ROLLED, ROLLED))[2:] == ["Crowe 2 step 2: miss", "Crowe 2 step 4 shot 2: hit"]


def raider(number, position, **figures):
    plan = "keep firing at the enemy with aim 3 (20%)"
    return person(f"Raider {number}", plan, side="Raiders", position=position, weapon="AKM", **figures)


TRAIL = scenario(
    crowe("move 6 ft toward Raider 2", "aim 2 at Raider 2", side="Squad", position="10 m"),
    raider(1, "40 m", actions=4),
    raider(2, "50 m", actions=3),
    events=["Raider 1 arrives at 1 s"],
)


def varied(name, value):
    return find_number(TRAIL, name).put(TRAIL, Fraction(value))


@pytest.mark.parametrize("name", ["gap", "Squad to Raiders gap", "gap between Raiders and Squad"])
def test_the_gap_moves_a_whole_side(name):
    assert find_number(TRAIL, name).value == 30
    assert [str(who.position) for who in varied(name, 80).combatants] == ["10 m", "90 m", "100 m"]


def test_a_number_is_set_for_a_whole_side():
    assert [who.actions for who in varied("Raiders actions", 6).combatants] == [5, 6, 6]
    assert [who.falls for who in varied("Raiders falls", 50).combatants] == [1, 0.5, 0.5]
    assert varied("Raiders aim", 5).combatants[2].plan[0].text == "keep firing at the enemy with aim 5 (20%)"
    assert varied("Raider 1 chance", 35).combatants[1].plan[0].text.endswith("(35%)")


def test_a_larger_side_copies_each_of_them_in_turn():
    larger = varied("Raiders count", 5)
    assert [who.actions for who in larger.combatants[1:]] == [4, 3, 4, 3, 4]
    assert [event.subject for event in larger.events] == ["Raider 1", "Raider 3", "Raider 5"]


def test_a_smaller_side_is_still_playable():
    timeline = rulescore.simulate(sides.set_size(TRAIL, "raiders", 1))
    assert [step.text for step in timeline.lanes[0].steps] == ["move 6 ft toward Raider 1", "aim 2 at Raider 1"]


def test_a_move_toward_someone_removed_does_not_become_a_label():
    step = roster.remove(TRAIL, 2).combatants[0].plan[0]
    assert step.move.heading.who == "Raider 2"
