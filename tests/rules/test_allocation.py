import pytest
from hypothesis import given

import rulescore
from rulescore.edits import plans
from rulescore.rules.allocation import allocation_to_keep, offers

from ..fights import fights
from ..story import crowe, play, scenario, sentry

PLAN = ("move 42 ft", "aim 4 at Sentry")


@pytest.mark.parametrize("aim", [0, 1, 2])
@pytest.mark.parametrize(("move", "most"), [(0, 4), (1, 2)])
def test_aim_may_be_four_standing_and_two_moving(move, aim, most):
    offer = offers(play(crowe(*PLAN, allocate={1: [move, aim]}), sentry()), "Crowe", 1)[1]
    assert offer.limit == most
    assert (offer.why and offer.why.rule) == ("P8" if move else None)


def test_a_full_phase_is_the_reason_before_the_cap_is():
    offer = offers(play(crowe(*PLAN), sentry()), "Crowe", 1)[1]
    assert (offer.limit, offer.why.words) == (0, "All 5 Actions are taken. Lower another slider first.")


def test_an_allocation_that_equals_the_default_is_none():
    fight = scenario(crowe(*PLAN, allocate={1: [3, 2]}), sentry())
    assert allocation_to_keep(fight, "Crowe", 1, [5, 0]) is None
    assert allocation_to_keep(fight, "Crowe", 1, [5]) is None
    assert allocation_to_keep(fight, "Crowe", 1, [4, 0]) == (4, 0)


@given(fights(systems=["phases"]))
def test_whatever_more_a_slider_offers_is_at_least_partly_used(fight):
    timeline = rulescore.simulate(fight)
    offered = offers(timeline, fight.names[0], 1)
    for this in offered:
        if this.limit > this.value == this.step.paid_in(1):
            values = [each.limit if each is this else each.value for each in offered]
            step = rulescore.simulate(plans.allocate(fight, 0, 1, values)).lanes[0].steps[this.step.step - 1]
            assert step.paid_in(1) > this.value or step.over_by(2)
