"""In a fight in play, every question is about what is still to come."""

from fractions import Fraction

import pytest

import rulescore
from rulescore.core.live.live import Live
from rulescore.core.model.rolls import Roll
from rulescore.what_if.moments import choices, usual_moments
from tests.story import complaint


def played(now, fight):
    live = Live(fight)
    live.go_to(Fraction(now))
    return live


def at(now, name):
    return played(now, rulescore.example(name)).scenario


def shots_of(fight, name="Crowe"):
    return [(float(shot.at), shot.aim) for shot in rulescore.simulate(fight).shots if shot.shooter == name]


@pytest.fixture(scope="module")
def crowe_down():
    """The trail ambush at 6 s. Crowe has fired twice, and has been shot down."""
    live = played(6, rulescore.example("trail-ambush"))
    fatal = next(shot for shot in live.current.shots if shot.target == "Crowe" and shot.at > 4)
    live.record({fatal.name: Roll.DOWN})
    live.go_to(Fraction(6))
    return live.scenario


def test_a_step_that_has_fired_is_raced_by_its_next_shot():
    assert rulescore.race(at(3, "trail-ambush"), "Crowe step 2", "5 s").first_at[0] == 4


@pytest.mark.parametrize("moment", ["Crowe step 2 shot 1", "Crowe step 1", "Raider 1 step 1", "Crowe fires", "2 s"])
def test_a_moment_that_has_been_played_is_not_raced(moment):
    assert "has been played" in complaint(rulescore.race, at(3, "trail-ambush"), moment, "5 s")


def test_the_next_shot_of_someone_who_is_down_never_comes(crowe_down):
    race = rulescore.race(crowe_down, "Crowe step 2", "Raider 1 step 2")
    assert race.outcome[0] == "second"
    assert "never comes (Crowe went down" in race.answer[0]
    swept = rulescore.sweep(crowe_down, "Raider 1 actions=2, 8", "Crowe step 2", against="Raider 1 step 2")
    assert list(swept.outcome) == ["second", "second"]
    assert rulescore.break_even(crowe_down, "Crowe step 2", "Raider 1 step 2").empty


def test_only_what_is_to_come_is_offered(crowe_down):
    timeline = rulescore.simulate(crowe_down)
    offered = [*choices(timeline), *usual_moments(timeline)]
    assert "Vega step 2" in offered
    assert [moment for moment in offered if moment.startswith("Crowe") or "step 1" in moment] == []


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
