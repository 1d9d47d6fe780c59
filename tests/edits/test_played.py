"""Played time does not change."""

from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rulescore
from rulescore.edits import plans, roster
from rulescore.edits.numbers import numbers
from rulescore.edits.played import keeping_the_past
from rulescore.rules.check import check
from rulescore.sheets.cells import from_text
from rulescore.sheets.importing import apply_roster
from rulescore.sheets.roster_reader import find_roster, read_roster

from ..fights import fights
from ..story import crowe, ends, scenario, sentry

FIGHT = scenario(
    crowe("aim 3 at Sentry", "move 90 ft", "kneel"), sentry("aim 3 at Crowe"), events=["mark Down at Crowe step 3"]
)
AT_4 = replace(FIGHT, now=Fraction(4))


def events_of(fight):
    return [event.text for event in fight.events]


def test_an_edit_that_leaves_the_past_alone_is_made_as_it_is():
    for after in (
        plans.set_step(AT_4, 0, 2, "go prone"),
        plans.set_step(AT_4, 0, 1, "move 60 ft"),
        roster.rename(AT_4, 1, "Guard"),
        plans.add_event(AT_4, "Crowe down at 4 s"),
        replace(AT_4, title="Docks"),
    ):
        assert keeping_the_past(AT_4, after) is after


def test_new_combat_actions_start_at_the_clock():
    kept = keeping_the_past(AT_4, roster.set_field(AT_4, 0, "actions", "2"))
    again = keeping_the_past(kept, roster.set_field(kept, 0, "actions", "3"))
    assert (kept.combatants[0].actions, ends(rulescore.simulate(kept))) == (5, [1.2, 12, 13])
    assert events_of(again)[1:] == ["Crowe has 3 actions at 4 s"]


def test_a_copy_arrives_now():
    kept = keeping_the_past(AT_4, roster.clone(AT_4, 1))
    assert ends(rulescore.simulate(kept), "Sentry 2") == [5.5]


def test_a_step_added_to_a_finished_plan_is_an_order():
    kept = keeping_the_past(AT_4, plans.add_steps(AT_4, 1, "duck"))
    assert events_of(kept)[1:] == ["Sentry has more orders at 4 s: duck"]


def test_another_step_in_place_of_the_one_under_way_is_new_orders():
    kept = keeping_the_past(AT_4, plans.set_step(AT_4, 0, 1, "open a door"))
    assert events_of(kept) == ["mark Down at Crowe step 5", "Crowe has new orders at 4 s: open a door; kneel"]


def test_what_cannot_apply_from_the_clock_is_left_to_the_user():
    for after in (
        plans.set_step(AT_4, 0, 0, "aim 1 at Sentry"),
        roster.remove(plans.delete_step(AT_4, 0, 0), 1),
        plans.add_event(AT_4, "Crowe down at 1 s"),
        replace(AT_4, system="rounds"),
    ):
        assert keeping_the_past(AT_4, after) is None


def test_the_past_is_not_rewritten_by_way_of_a_mistake():
    broken = plans.set_step(AT_4, 0, 0, "aim 1 at Sentri")
    assert keeping_the_past(AT_4, broken) is broken
    mended = plans.set_step(broken, 0, 0, "aim 1 at Sentry")
    assert keeping_the_past(broken, mended, rulescore.simulate(AT_4)) is None


def past(fight):
    timeline = rulescore.simulate(fight)
    shots = {(shot.at, shot.shooter, shot.target, shot.aim) for shot in timeline.shots if shot.at < fight.now}
    done = {(step.combatant, step.end) for step in timeline.steps if step.spent and step.end and step.end < fight.now}
    paid = {lane.name: sum(timeline.paid_by(step, fight.now) for step in lane.steps) for lane in timeline.lanes}
    return shots, done, {name: amount for name, amount in paid.items() if amount}


@given(fights(), st.sampled_from([1, 2, 3, 4, 7]), st.data())
def test_an_edit_during_play_changes_nothing_before_the_clock(fight, now, data):
    before = replace(fight, now=Fraction(now))
    number = data.draw(st.sampled_from(numbers(before)))
    edits = [
        number.put(before, number.high),
        roster.clone(before, 0),
        plans.add_steps(before, 0, "wave (1 s)", at=data.draw(st.integers(0, 4))),
        plans.move_step(before, 0, 0, 1),
    ]
    for after in edits:
        if not check(after) and (kept := keeping_the_past(before, after)):
            assert past(kept) == past(before)


def test_ground_already_covered_is_part_of_the_past():
    running = replace(scenario(crowe("sprint 90 m", athletics=0, running=0), system="rounds"), now=Fraction(3))
    assert keeping_the_past(running, roster.set_field(running, 0, "athletics", "5")) is None


def test_a_new_position_or_posture_starts_at_the_clock():
    before = replace(scenario(crowe("dig (9 s)", position="0 m")), now=Fraction(4))
    after = roster.set_field(roster.set_field(before, 0, "position", "30 m"), 0, "posture", "prone")
    assert events_of(keeping_the_past(before, after)) == ["Crowe is prone at 4 s", "Crowe is placed at 30 m at 4 s"]


def test_a_second_act_just_like_the_first_is_not_slipped_into_a_played_round():
    before = replace(scenario(crowe("wave (1 s)"), system="rounds"), now=Fraction(4))
    kept = keeping_the_past(before, plans.add_steps(before, 0, "wave (1 s)"))
    assert ends(rulescore.simulate(kept)) == [3, 9]


def test_an_encounter_added_during_play_counts_its_events_from_the_clock():
    other = scenario(crowe("kneel"), events=["Crowe arrives at 2 s", "mark Alarm at 1 s", "Crowe down at 9 s"])
    kept = keeping_the_past(AT_4, roster.merge(AT_4, other))
    assert events_of(kept)[1:] == ["Crowe 2 arrives at 6 s", "mark Alarm at 5 s", "Crowe 2 down at 13 s"]


def test_a_rename_and_a_copy_made_beside_a_mistake_apply_from_the_clock_once_it_is_mended():
    broken = roster.clone(roster.rename(plans.add_steps(AT_4, 0, "kneal"), 1, "Guard"), 1)
    kept = keeping_the_past(broken, plans.delete_step(broken, 0, 3), rulescore.simulate(AT_4))
    assert events_of(kept)[1:] == ["Guard 2 arrives at 4 s"]


def test_a_mistake_mended_after_a_reload_is_left_to_the_user():
    broken = plans.set_step(AT_4, 0, 0, "aim 1 at Sentri")
    assert keeping_the_past(broken, plans.set_step(broken, 0, 0, "aim 1 at Sentry")) is None


@pytest.mark.parametrize("plan", ["aim 3 at Sentry; move 90 ft; kneel; turn", "aim 3 at Sentry; open a door; kneel"])
def test_the_same_sheet_imported_twice_during_play_gives_its_orders_once(plan):
    rows = f"Name,Combat Actions,Plan\nCrowe,5,{plan}\nSentry,4,aim 3 at Crowe; duck"
    entries = read_roster(find_roster([from_text(rows, "sheet")], "sheet")).entries
    once = keeping_the_past(AT_4, apply_roster(AT_4, entries))
    assert "Sentry has more orders at 4 s: duck" in events_of(once)
    assert keeping_the_past(once, apply_roster(once, entries)) == once


@pytest.mark.parametrize(
    ("step", "shorter"),
    [
        ("move 90 ft", "move 30 ft"),
        ("attack Sentry 12 times", "attack Sentry 4 times"),
        ("aim 12 at Sentry", "aim 5 at Sentry"),
    ],
)
def test_a_step_cut_to_less_than_has_been_played_is_left_to_the_user(step, shorter):
    fight = scenario(crowe(step), sentry(), now="4 s")
    assert keeping_the_past(fight, plans.set_step(fight, 0, 0, shorter)) is None


def test_a_shot_at_the_clock_can_be_changed_only_until_it_is_rolled():
    unrolled = scenario(crowe("aim 5 at Sentry (40%)", weapon="M16"), sentry(), now="2 s")
    rolled = scenario(
        crowe("aim 5 at Sentry (40%)", weapon="M16"), sentry(), now="2 s", results={"Crowe step 1": "miss"}
    )
    for step in ("aim 5 at Sentry (10%)", "aim 5 at Sentry (burst, 40%)"):
        assert keeping_the_past(unrolled, plans.set_step(unrolled, 0, 0, step))
        assert keeping_the_past(rolled, plans.set_step(rolled, 0, 0, step)) is None


def test_a_change_of_system_is_asked_about_even_if_it_lacks_a_figure():
    fight = scenario(crowe("sprint 30 m"), now="2 s")
    assert keeping_the_past(fight, replace(fight, system="rounds")) is None


def test_a_changed_plan_never_cancels_orders_unasked():
    fight = scenario(crowe("move 24 ft"), events=["Crowe has more orders at 0 s: kneel"], now="1 s")
    assert keeping_the_past(fight, plans.set_step(fight, 0, 0, "open a door")) is None


def test_a_step_added_to_a_plan_that_was_given_up_is_an_order():
    fight = scenario(crowe("move 24 ft"), events=["Crowe has new orders at 1 s: kneel"], now="4 s")
    assert events_of(keeping_the_past(fight, plans.add_steps(fight, 0, "turn")))[1:] == [
        "Crowe has more orders at 4 s: turn"
    ]
