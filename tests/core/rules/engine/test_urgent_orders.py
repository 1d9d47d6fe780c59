"""Urgent orders go first, and the plan then carries on (N2)."""

from fractions import Fraction

import pytest

import rulescore
from rulescore.core.model.steps import FOOT
from rulescore.core.rules.allocation import offers
from rulescore.core.rules.results.snapshot import snapshot_of
from rulescore.handouts.players_copy import Share, given_out, mistimed
from tests.story import crowe, ends, play, rounds, said, scenario, sentry, statuses


def urgent(at, steps):
    return f"Crowe has urgent orders at {at} s: {steps}"


def test_aim_is_lost_and_gathered_again():
    timeline = play(crowe("aim 4 at Sentry", actions=4), sentry(), events=[urgent(1, "turn")])
    shot = timeline.step("Crowe", 1)
    assert (shot.end, shot.aim, shot.cost, shot.spent) == (3.5, 4, 6, 6)
    assert said(shot) == "Set aside at 1 s for urgent orders. That lost 2 Actions of aim."


def test_a_move_keeps_its_ground_and_pays_to_rise_again():
    runner = crowe("move 24 ft toward Sentry", actions=4, position="0 ft")
    timeline = play(runner, sentry(position="60 ft"), events=[urgent(1, "go prone")])
    lane = timeline.lane("Crowe")
    assert ends(timeline) == [4.5, 2]
    assert lane.steps[0].cost == 7
    assert [lane.position_at(time) / FOOT for time in (1, 3.5, 4, 4.5)] == [12, 12, 18, 24]
    assert [lane.posture_at(time) for time in (3, 3.5)] == ["prone", "standing"]


@pytest.mark.parametrize(("order", "cost"), [("turn", 4), ("kneel", 3)])
def test_a_rise_that_was_begun_is_not_paid_twice(order, cost):
    timeline = play(crowe("move 6 ft", actions=4, posture="prone"), events=[urgent(0.5, order)])
    assert timeline.step("Crowe", 1).spent == cost


def test_a_shot_in_the_middle_of_a_move_is_not_a_moving_one():
    timeline = play(crowe("move 60 ft"), sentry(), events=[urgent(0.8, "aim 4 at Sentry")])
    assert [(shot.aim, shot.moving) for shot in timeline.shots] == [(4, False)]


def test_a_move_to_someone_turns_back_if_the_orders_went_past_them():
    runner = crowe("move to Sentry", actions=4, position="0 ft")
    post = {"name": "Post", "position": "90 ft"}
    timeline = play(runner, sentry(position="18 ft"), post, events=[urgent(0.5, "move 24 ft toward Post")])
    assert ends(timeline) == [3.5, 2.5]
    assert timeline.lane("Crowe").position_at(4) == 18 * FOOT


@pytest.mark.parametrize("order", ["snap shot at Sentry", "reload"])
def test_a_reload_that_is_resumed_leaves_the_gun_just_full(order):
    gunman = crowe("reload", weapon={"name": "M16A1", "loaded": 2})
    lane = play(gunman, sentry(), events=[urgent(0.8, order)]).lane("Crowe")
    assert lane.cartridges_at(60) == lane.gun.capacity


def test_later_orders_go_first_and_those_of_one_instant_go_as_given():
    events = [urgent(0, "wave (1 s)"), urgent(0, "nod (1 s)"), urgent(0.5, "turn")]
    timeline = play(crowe("dig (1 s)", actions=4), events=events)
    assert ends(timeline) == [3.5, 1.5, 2.5, 1]
    state = snapshot_of(timeline, timeline.lane("Crowe"), Fraction(1, 2))
    assert [step.text for step, _ in state.doing] == ["turn"]
    assert [step.text for step in state.queued] == ["wave (1 s)", "nod (1 s)", "dig (1 s)"]


def test_breaking_off_spares_the_step_that_was_set_aside():
    events = [urgent(0.8, "dig (4 s)"), "Crowe drops the task at 2 s"]
    assert statuses(play(crowe("climb (4 s)"), events=events)) == ["done", "wasted"]


def test_in_rounds_the_round_in_progress_is_lost():
    timeline = rounds(crowe("dig (9 s)"), sentry(), events=[urgent(4, "attack Sentry")])
    assert ends(timeline) == [15, 9]


def test_the_board_says_why_a_step_can_take_nothing():
    timeline = play(crowe("dig (9 s)"), events=[urgent(2, "climb (4 s)")])
    (offer,) = offers(timeline, "Crowe", range(2, 3))[2]
    assert (offer.limit, offer.why.rule) == (0, "N2")


@pytest.mark.parametrize(("order", "timed"), [("kneel", 2), ("wait for Sentry", 0)])
def test_the_players_copy_times_a_plan_only_if_it_can_time_the_orders(order, timed):
    fight = scenario(crowe("dig (4 s)", side="Squad"), sentry("climb (5 s)", side="Foe"), events=[urgent(1, order)])
    given = rulescore.simulate(given_out(fight, Share(("Squad",), events=True)))
    assert len(given.steps) == timed
    assert mistimed(given, rulescore.simulate(fight)) == []
