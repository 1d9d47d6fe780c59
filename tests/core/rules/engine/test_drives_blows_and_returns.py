"""A vehicle's speed (N3), reach (N4) and bringing a side back (N5), now and in fights saved before them."""

import pytest

import rulescore
from rulescore.core.model.steps import FOOT
from rulescore.core.numbers.catalogue import numbers
from rulescore.handouts.players_copy import Share, given_out, mistimed
from tests.story import crowe, ends, person, play, said, scenario, sentry, statuses

BOTH = pytest.mark.parametrize("system", ["phases", "rounds"])


@pytest.mark.parametrize(("actions", "cost"), [(2, 10), (5, 25)])
def test_a_drive_lasts_as_long_whoever_drives(actions, cost):
    step = play(crowe("drive 100 m at 36 km/h", actions=actions, posture="prone")).step("Crowe", 1)
    assert (step.cost, step.end) == (cost, 10)
    assert step.bill.working[0].words.startswith(f"The drive lasts 10 s: {cost} Actions of")


def test_a_drive_goes_by_the_combat_actions_as_it_starts():
    timeline = play(crowe("wait 2 s", "drive 100 m at 36 km/h"), events=["Crowe has 2 actions at 1 s"])
    assert timeline.step("Crowe", 2).cost == 10
    assert ends(timeline) == [2, 12]


def test_a_drive_that_is_given_in_actions_costs_those():
    assert play(crowe("drive 100 m at 36 km/h (7 actions)")).step("Crowe", 1).cost == 7


def test_a_drive_to_someone_goes_at_the_vehicles_speed():
    assert ends(play(crowe("drive to Sentry at 36 km/h", position="0 m"), sentry(position="40 m"))) == [4]


@pytest.mark.parametrize(("time", "matters"), [("", True), (" (9 s)", False)])
def test_the_speed_matters_in_phases_unless_a_time_is_stated(time, matters):
    fight = scenario(crowe(f"drive 100 m at 36 km/h{time}"))
    assert [number.matters for number in numbers(fight) if number.kind == "speed"] == [matters]


def knife(*plan, gap, his=(), **settings):
    return play(crowe(*plan, position="0 ft"), sentry(*his, position=f"{gap} ft"), **settings)


@BOTH
def test_a_blow_from_too_far_is_blocked_at_once_and_says_how_far(system):
    timeline = knife("stab Sentry", "kneel", gap=48, system=system)
    assert statuses(timeline) == ["blocked", "blocked"]
    assert timeline.step("Crowe", 1).closed == 0
    assert said(timeline.step("Crowe", 1)) == "Sentry is 48 ft away, and a physical attack reaches 6 ft."


@BOTH
@pytest.mark.parametrize("clock", ["even", "impulses"])
@pytest.mark.parametrize(
    ("plan", "status"),
    [
        ("stab Sentry from 3 ft", "done"),
        ("move to Sentry; stab Sentry", "done"),
        ("move 24 ft toward Sentry; stab Sentry", "done"),
        ("move 18 ft toward Sentry; stab Sentry", "blocked"),
        ("move to Sentry; stab Sentry from 9 ft", "blocked"),
        ("stab Sentry while moving to Sentry", "done"),
        ("stab Sentry while moving 24 ft toward Sentry", "done"),
        ("stab Sentry while moving 18 ft toward Sentry", "blocked"),
        ("keep firing at Sentry (physical) until 9 s", "blocked"),
    ],
)
def test_reach_is_measured_where_the_blow_begins(system, clock, plan, status):
    assert statuses(knife(*plan.split("; "), gap=30, system=system, clock=clock))[-1] == status


def test_a_stride_and_a_blow_may_share_an_impulse():
    runner = crowe("move 6 ft toward Sentry", "stab Sentry", actions=8, position="0 ft")
    assert ends(play(runner, sentry(position="12 ft"), clock="impulses")) == [0.5, 0.5]


def test_a_blow_that_began_in_reach_lands_but_the_next_does_not():
    timeline = knife("stab Sentry twice", gap=6, events=["Sentry is placed at 30 ft at 0.2 s"])
    assert [shot.range for shot in timeline.shots] == [30 * FOOT]
    assert statuses(timeline) == ["blocked"]


def test_a_blow_waits_for_someone_out_of_sight_to_come_near():
    events = ["Sentry out of sight at 0 s", "Sentry in sight at 4 s"]
    assert ends(knife("stab Sentry", gap=30, his=["move to Crowe"], events=events)) == [4.4]


def robbers(*events, **settings):
    gang = [person(name, side="Robbers", actions=4) for name in ("Rook", "Finch", "Wren")]
    events = ["Finch surrenders at 1 s", "Wren down at 1 s", *events]
    return scenario(crowe("aim 2 at Rook (60%)", side="Police"), *gang, events=events, **settings)


def still_out(fight):
    return [lane.name for lane in rulescore.simulate(fight).lanes if lane.out_at(60)]


SHOT = {"Crowe step 1": "down"}


@BOTH
def test_a_side_comes_back_without_those_who_were_shot_down(system):
    fight = robbers("Robbers back up at 4 s", results=SHOT, system=system)
    assert still_out(fight) == ["Rook"]
    timeline = rulescore.simulate(fight)
    assert f"back in the fight {timeline.when(4)}, but not Rook, whom a shot put down." in timeline.account()
    assert rulescore.outcomes(robbers("Robbers back up at 4 s", system=system)).found.up["Rook"] == pytest.approx(0.4)


def test_whoever_was_shot_down_comes_back_by_name_and_is_then_like_the_rest():
    assert still_out(robbers("Rook back up at 4 s", results=SHOT)) == ["Finch", "Wren"]
    assert still_out(robbers("Rook back up at 4 s", "Rook down at 5 s", "Robbers back up at 6 s", results=SHOT)) == []


def test_the_players_copy_leaves_them_down_too():
    fight = robbers("Robbers back up at 4 s", "Robbers has new orders at 4 s: kneel", results=SHOT, now="5 s")
    given = given_out(fight, Share(("Robbers",)))
    assert still_out(given) == ["Rook"]
    assert mistimed(rulescore.simulate(given), rulescore.simulate(fight)) == []


def test_a_saved_drive_costs_what_it_did():
    waiter = sentry("wait for Crowe to drive 300 m at 60 km/h (18 s)")
    fight = scenario(crowe("drive 300 m at 60 km/h (18 s)", actions=8), waiter, format=3)
    assert ends(rulescore.simulate(fight), "Sentry") == [9]
    assert "Crowe’s “drive 300 m at 60 km/h (36 actions)”" in fight.notes


@pytest.mark.parametrize(
    ("plan", "gap", "pointed_out"),
    [
        (["stab Sentry"], 48, True),
        (["stab Sentry from 30 ft"], 6, True),
        (["move 12 ft away from Sentry", "stab Sentry"], 6, True),
        (["stab Sentry"], 6, False),
        (["move to Sentry", "stab Sentry"], 48, False),
    ],
)
def test_a_saved_blow_still_lands(plan, gap, pointed_out):
    timeline = knife(*plan, gap=gap, format=3)
    assert set(statuses(timeline)) == {"done"}
    assert ("from 6 ft" in timeline.scenario.notes) == pointed_out


def test_a_saved_side_still_comes_back_whole():
    fight = robbers("Robbers back up at 4 s", results=SHOT, format=3)
    assert still_out(fight) == []
    assert "“Rook back up at 4 s”" in fight.notes
