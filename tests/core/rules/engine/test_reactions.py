"""What happens is a moment (N1)."""

import json
from dataclasses import replace
from fractions import Fraction

import pytest

import rulescore
from rulescore.core.edits import parties, plans, roster
from rulescore.core.notation.completing import completions
from rulescore.core.notation.event_reader import read_event
from rulescore.core.notation.vocabulary import Vocabulary
from rulescore.core.rules.check import check
from rulescore.core.views.readings import step_reading
from rulescore.what_if.moments import find_raced_moment, reach
from tests.story import (
    CASES,
    add_event,
    complaint,
    crowe,
    ends,
    person,
    play,
    said,
    scenario,
    sentry,
    statuses,
    understood,
)


def worked(name):
    path = CASES / "reactions" / name
    return rulescore.load(path.with_suffix(".yaml")), json.loads(path.with_suffix(".json").read_text())


@pytest.mark.parametrize("name", ["first-shot", "avenger"])
def test_worked_case(name):
    fight, expected = worked(name)
    timeline = rulescore.simulate(fight)
    steps = {(row["combatant"], row["step"]): row for row in json.loads(timeline.to_json())["steps"]}
    for want in expected["steps"]:
        assert {key: steps[want["combatant"], want["step"]][key] for key in want} == want
    assert [{"label": mark.label, "at": float(mark.at)} for mark in timeline.marks] == expected.get("marks", [])


def test_a_fall_is_answered_only_in_the_runs_in_which_it_comes():
    fight, expected = worked("avenger")
    assert rulescore.outcomes(fight).found.up == pytest.approx(expected["up"])


@pytest.mark.parametrize(("system", "first", "second"), [("phases", 0.5, 1), ("rounds", 3, 6)])
def test_one_shot_of_a_step_is_a_moment(system, first, second):
    waiter = crowe("wait for Sentry to fire", "wait until Sentry step 1 shot 2")
    assert ends(play(waiter, sentry("attack Crowe 3 times"), system=system)) == [first, second]


def test_in_a_step_anyone_is_anyone_else():
    timeline = play(crowe("aim 1 at Sentry", "wait until anyone fires"), sentry("aim 4 at Crowe"))
    assert ends(timeline) == [0.4, 2]


def test_a_delay_belongs_to_the_moment_beside_it():
    events = ["mark Go at 3 s", "mark Alarm at 2 s"]
    assert ends(play(crowe("wait until Go or Alarm + 2 s"), events=events)) == [3]
    assert ends(play(crowe("wait until Go + 2 s or Alarm"), events=events)) == [2]


def test_an_event_comes_once_however_many_of_its_moments_do():
    timeline = play(crowe("aim 1 at Sentry"), sentry("aim 4 at Crowe"), events=["mark Alarm when anyone fires or 9 s"])
    assert [mark.at for mark in timeline.marks] == [Fraction("0.4")]


def test_someone_who_is_down_and_up_within_an_instant_was_never_down():
    events = ["Sentry down at 1 s", "Sentry back up at 1 s"]
    assert statuses(play(crowe("wait until Sentry is down"), sentry(), events=events)) == ["blocked"]


def test_orders_wait_for_the_next_shot():
    orders = "Crowe has new orders when Sentry fires: wait until Sentry fires"
    assert ends(play(crowe(), sentry("aim 2 at Crowe", "aim 2 at Crowe"), events=[orders])) == [2]


@pytest.mark.parametrize(("sign", "comes"), [("fires", 2), ("is in sight", 1)])
def test_an_event_given_at_the_table_counts_from_then(sign, comes):
    fight = scenario(crowe(), sentry("aim 2 at Crowe", "aim 2 at Crowe"), events=[f"mark Alarm when Sentry {sign}"])
    fight = replace(fight, events=(replace(fight.events[0], given=Fraction(1)),))
    assert [mark.at for mark in rulescore.simulate(fight).marks] == [comes]


def test_a_wait_whose_moment_has_come_says_so():
    timeline = play(crowe("wait 3 s", "wait until Sentry fires"), sentry("aim 2 at Crowe"))
    assert ends(timeline) == [3, 3]
    assert "It ends at once: that happened at 1 s" in step_reading(timeline, timeline.step("Crowe", 2))
    assert "ends at once" in said(play(crowe("wait until Sentry is in sight"), sentry()).step("Crowe", 1))


def test_a_wait_for_a_fall_says_why_it_does_not_come():
    timeline = play(crowe("wait until Sentry is down"), sentry())
    assert "A shot puts nobody down until it is rolled" in said(timeline.step("Crowe", 1))


def test_a_fall_that_is_tied_to_fire_assumes_a_hit():
    timeline = play(crowe("attack Sentry 2 times"), sentry(), events=["Sentry down when Crowe fires or 9 s"])
    assert timeline.shot_behind(timeline.happenings[0]).name == ("Crowe", 1, 1)


@pytest.mark.parametrize(
    ("plan", "event", "why"),
    [
        (["wait until Crowe fires", "aim 2 at Sentry"], "mark Go", '"Crowe fires" waits on itself'),
        (["wait until Go", "aim 2 at Sentry"], "mark Go when Crowe fires", 'waits on itself, by way of "Go"'),
        ([], "Sentry arrives when Sentry is in sight", '"Sentry is in sight" waits on itself'),
        (["wait until any Squad fire"], "mark Go", "names nobody"),
        ([], "mark Go when Sentri is down", 'no combatant called "Sentri"'),
        ([], "mark Go when any Sqad fire", 'no side called "Sqad"'),
        (["wait until Alarm or Sentry is down"], "mark Go", 'no mark or combatant called "Alarm"'),
        (["aim 2 at Sentry"], "mark Go at Crowe step 1 shot 2", "has no shot 2"),
    ],
)
def test_a_moment_that_cannot_come_is_refused(plan, event, why):
    assert why in complaint(scenario, crowe(*plan, side="Squad"), sentry(), events=[event])


def test_guards_may_wait_for_fire_from_players_who_have_no_plan_yet():
    fight = scenario(crowe(), sentry("wait until Alarm", "aim 2 at Crowe"), events=["mark Alarm when anyone fires"])
    assert check(fight) == []


def test_a_long_chain_of_alternatives_is_refused_and_not_chewed_over():
    assert complaint(scenario, person("A", f"wait until {' or '.join(['A'] * 90)}", actions=4))


WATCHERS = scenario(
    crowe("wait until Go or Sentry is down", "wait until Sentry step 1 shot 2 or any Guards fire", side="Squad"),
    sentry("attack Crowe 3 times", side="Guards"),
    events=["mark Go when Sentry fires"],
)


def lines(fight):
    return [step.text for step in fight.combatants[0].plan] + [event.text for event in fight.events]


def test_moments_follow_a_new_name_for_a_person_or_a_side():
    assert lines(parties.rename_side(roster.rename(WATCHERS, 1, "Bo"), "Guards", "Militia")) == [
        "wait until Go or Bo is down",
        "wait until Bo step 1 shot 2 or any Militia fire",
        "mark Go when Bo fires",
    ]


def test_a_named_shot_follows_its_step():
    fight = plans.insert_steps(WATCHERS, 1, scenario(crowe("kneel")).combatants[0].plan, 0)
    assert lines(fight)[1] == "wait until Sentry step 2 shot 2 or any Guards fire"


def test_lines_that_watch_someone_who_is_removed_are_kept_and_pointed_out():
    fight = roster.remove(WATCHERS, 1)
    assert lines(fight) == lines(WATCHERS)
    assert [problem.why for problem in check(fight)] == ['no combatant called "Sentry"'] * 3


@pytest.mark.parametrize(
    ("typed", "start", "offer"),
    [
        ("wait until ", "step", "anyone"),
        ("wait until Sentry ", "step", "is down"),
        ("wait until any Guards ", "step", "fire"),
        ("wait until Go ", "step", "or"),
        ("wait until Go or Sentry ", "step", "fires"),
        ("mark Alarm ", "event", "when"),
        ("Crowe has new orders when Sentry ", "event", "is in sight"),
    ],
)
def test_the_entry_box_offers_them(typed, start, offer):
    assert offer in [each.label for each in completions(typed, Vocabulary.of(WATCHERS), start)]


def test_or_hold_is_still_part_of_a_standing_order():
    typed = "keep firing at Sentry until Sentry is down or hold"
    assert understood(typed, Vocabulary.of(WATCHERS)) == "keep firing at Sentry with aim 1 or hold until Sentry is down"


def test_a_saved_wait_for_fire_still_lasts_until_the_step_is_done():
    people = crowe("wait for Sentry to fire"), sentry("attack Crowe 3 times")
    saved = rulescore.loads(rulescore.dumps(scenario(*people, format=3)))
    assert ends(rulescore.simulate(saved)) == [1.5]


@pytest.mark.parametrize(("side", "comes"), [("Squad", 2), ("Guards", 1)])
def test_a_shot_counts_for_the_side_that_its_shooter_is_then_on(side, comes):
    people = crowe(side="Squad"), sentry("aim 2 at Crowe", "aim 2 at Crowe", side="Guards")
    timeline = play(*people, events=["Sentry joins Squad at 1.2 s", f"mark Alarm when any {side} fire"])
    assert [mark.at for mark in timeline.marks] == [comes]
    assert reach(timeline, find_raced_moment(timeline.scenario, f"any {side} fire")).at == comes


def test_at_the_table_an_order_waits_for_the_next_shot_and_is_saved_so():
    fight = scenario(crowe(), sentry("aim 2 at Crowe", "aim 2 at Crowe"), now="1 s")
    fight = add_event(fight, "Crowe has new orders at 1 s: wait until Sentry fires")
    alarm = read_event("mark Alarm when anyone fires", Vocabulary.of(fight))
    fight = plans.append_event(fight, alarm, at_the_table=True)
    timeline = rulescore.simulate(rulescore.loads(rulescore.dumps(fight)))
    assert ends(timeline) == [2]
    assert [mark.at for mark in timeline.marks] == [2]
