from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rulescore
from rulescore.core.edits import plans
from rulescore.core.rules.allocation import by_default, offers, open_turns, shifted, slid
from tests.fights import fights
from tests.story import crowe, ends, play, scenario, sentry

PLAN = ("move 42 ft", "aim 4 at Sentry")


def column(timeline, turn=1, name="Crowe"):
    return offers(timeline, name, range(turn, turn + 1))[turn]


def slide(fight, step, wanted):
    timeline = rulescore.simulate(fight)
    return slid(fight, timeline.lane("Crowe"), column(timeline)[step - 1], wanted)


@pytest.mark.parametrize(
    ("before", "place", "wanted", "after"),
    [
        ((1, 1, 1), 0, 3, (3, 1, 1)),
        ((1, 1, 1), 0, 4, (4, 1, 0)),
        ((1, 1, 1), 0, 5, (5, 0, 0)),
        ((2, 2, 1), 2, 4, (1, 0, 4)),
        ((2, 2, 1), 1, 0, (2, 0, 1)),
        ((4, 4, 0), 2, 1, (4, 3, 1)),
        ((4, 4, 0), 0, 3, (3, 4, 0)),
    ],
)
def test_a_rise_takes_from_the_unspent_and_then_from_the_last_other_step(before, place, wanted, after):
    assert shifted(before, place, wanted, pool=5) == after


@given(st.lists(st.integers(0, 4), min_size=1, max_size=5), st.integers(0, 3), st.data())
def test_a_rise_takes_no_more_than_it_must_and_never_overspends(values, unspent, data):
    pool, place = sum(values) + unspent, data.draw(st.integers(0, len(values) - 1))
    wanted = data.draw(st.integers(0, pool))
    row = shifted(values, place, wanted, pool)
    assert row[place] == wanted
    assert sum(row) == min(pool, sum(values) - values[place] + wanted)
    assert min(row) >= 0


@pytest.mark.parametrize("aim", [0, 1, 2])
@pytest.mark.parametrize(("move", "most"), [(0, 4), (1, 2)])
def test_aim_may_be_four_standing_and_two_moving(move, aim, most):
    offer = column(play(crowe(*PLAN, allocate={1: [move, aim]}), sentry()))[1]
    assert offer.limit == most
    assert (offer.why and offer.why.rule) == ("P8" if move else None)


def test_a_full_phase_is_no_bar():
    first, second = column(play(crowe("move 18 ft", "open a window"), sentry()))
    assert first.value == first.limit == 3
    assert second.value == 2
    assert column(play(crowe(*PLAN), sentry()))[1].limit == 2


def test_a_step_cannot_take_from_the_one_that_it_must_follow():
    offer = column(play(crowe("kick open a door", "move 60 ft")))[1]
    assert offer.value == offer.limit == 3
    assert offer.why.rule == "P6"


def test_a_rise_passes_over_a_step_that_it_must_follow():
    fight = scenario(crowe("move 18 ft", "draw a pistol", "aim 4 at Sentry", allocate={1: [2, 3, 0]}), sentry())
    assert column(rulescore.simulate(fight))[2].limit == 2
    assert slide(fight, 3, 1) == (1, 3, 1)
    assert slide(fight, 3, 2) == (0, 3, 2)


def test_a_cell_that_may_not_move_says_why():
    plan = ["kneel", "climb out of a trench", "open a window", "wait for Sentry", "shout (1 s)"]
    offered = column(play(crowe(*plan, actions=2), sentry("move 600 ft")), 2)
    reasons = [each.why and each.why.words for each in offered]
    assert reasons[:2] == ["It is already paid for.", None]
    assert "same hands and legs" in reasons[2]
    assert "not over" in reasons[4]


def test_actions_that_pass_during_a_wait_are_not_there_to_be_taken():
    fight = scenario(crowe("wait 1 s", *PLAN), sentry())
    assert slide(fight, 3, 1) == (0, 1, 1)


@pytest.mark.parametrize(("fixed", "after"), [({}, None), ({2: [2, 1]}, None), ({2: [0, 2]}, (0, 2))])
def test_a_rise_stops_where_taking_from_a_move_would_cap_the_aim(fixed, after):
    fight = scenario(crowe(*PLAN, allocate=fixed), sentry())
    timeline = rulescore.simulate(fight)
    aim = column(timeline, turn=2)[1]
    assert slid(fight, timeline.lane("Crowe"), aim, aim.limit) == after


def test_a_rise_may_take_the_whole_of_a_move_that_has_not_begun():
    assert slide(scenario(crowe("move 6 ft", "aim 4 at Sentry", actions=4), sentry()), 2, 4) == (0, 4)


def test_deleting_the_steps_that_a_fixed_phase_paid_for_frees_it():
    fight = scenario(crowe(*PLAN, allocate={1: [3, 0], 2: [2, 2], 3: [0, 0]}), sentry())
    assert plans.delete_step(fight, 0, 0).combatants[0].allocate == ((2, (2,)), (3, (0,)))


def test_an_allocation_that_equals_the_default_is_none():
    fight = scenario(crowe(*PLAN, allocate={1: [3]}), sentry())
    assert slide(fight, 1, 5) is None
    assert slide(fight, 1, 4) == (4, 0)


def test_the_default_split_frees_only_phases_that_have_not_begun():
    assert by_default(play(crowe("move 60 ft"))) is None
    timeline = play(crowe("move 60 ft", allocate={1: [1], 2: [1]}), sentry())
    assert ends(timeline) == [7.2]
    assert ends(by_default(timeline)) == [4]
    assert by_default(timeline, "Sentry") is None
    for now in (Fraction(1), Fraction(2)):
        begun = replace(timeline, scenario=replace(timeline.scenario, now=now))
        assert open_turns(begun.scenario).start == 2
        assert ends(by_default(begun)) == [5.6]


@given(fights(systems=["phases"]))
def test_a_cell_gives_its_reason_or_can_be_raised_within_the_phase(fight):
    timeline = rulescore.simulate(fight)
    lane = timeline.lanes[0]
    offered = column(timeline, name=lane.name)
    spent = sum(offer.value for offer in offered)
    for place, offer in enumerate(offered):
        step = lane.steps[place]
        assert offer.limit >= step.paid_in(1)
        assert offer.limit or offer.why or not step.cost
        if offer.limit > offer.value == step.paid_in(1):
            row = slid(fight, lane, offer, offer.value + 1)
            after = rulescore.simulate(plans.allocate(fight, 0, 1, row))
            raised = column(after, name=lane.name)[place]
            assert sum(each.value for each in column(after, name=lane.name)) <= max(offer.pool, spent)
            if raised.value != offer.value:
                assert raised.value == offer.value + 1
                assert after.lanes[0].steps[place].paid_in(1) > offer.value or raised.why
            else:
                assert spent >= offer.pool  # only a rise at another step's expense is ever stopped
