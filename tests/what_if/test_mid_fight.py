"""Questions about a shot that is under way at the Table's clock."""

from fractions import Fraction

import pytest

import rulescore
from rulescore.core.live.live import Live


def at(now, name):
    fight = Live(rulescore.example(name))
    fight.go_to(Fraction(now))
    return fight.scenario


def test_a_step_that_has_fired_is_raced_by_its_next_shot():
    race = rulescore.race(at(3, "trail-ambush"), "Crowe step 2", "Crowe step 2 shot 1")
    assert race.first_at[0] == 4
    assert race.second_at[0] == 2.4


def test_a_standing_order_given_anew_is_still_the_one_that_is_measured():
    swept = rulescore.sweep(at("2.4", "trail-ambush"), "Crowe aim=2..5", "Crowe step 2", against="4 s")
    assert list(swept.margin) == [0.8, 0.4, 0, -0.4]


@pytest.mark.parametrize(("name", "step"), [("trail-ambush", "Crowe step 2"), ("aim-or-fire", "Crowe step 1")])
def test_aim_under_way_is_studied_afresh_from_the_clock(name, step):
    fight = at(2, name)
    assert list(rulescore.aim_chances(fight, step)["at"][:3]) == [2.4, 2.8, 3.2]
    assert rulescore.best_split(fight, step).answer[0].startswith("Aiming afresh from the clock")


def test_the_planned_aim_keeps_what_has_been_paid():
    fight = at(2, "aim-or-fire")
    aims = rulescore.best_aim(fight, "Crowe step 1").set_index("aim")
    assert aims.up[8] == rulescore.outcomes(fight).found.up["Crowe"]
