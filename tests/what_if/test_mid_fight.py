"""In a fight in play, every question is about what is still to come."""

from fractions import Fraction

import pytest

import rulescore
from rulescore.core.live.live import Live
from rulescore.core.model.rolls import Roll
from rulescore.core.numbers.catalogue import find_number
from rulescore.what_if.moments import choices, usual_moments
from tests.story import complaint, crowe, ends, person, play, scenario, sentry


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
    assert "never comes: Crowe went down" in race.answer[0]
    swept = rulescore.sweep(crowe_down, "Raider 1 actions=2, 8", "Crowe step 2", against="Raider 1 step 2")
    assert list(swept.outcome) == ["second", "second"]
    assert rulescore.break_even(crowe_down, "Crowe step 2", "Raider 1 step 2").empty


def test_only_what_is_to_come_is_offered(crowe_down):
    timeline = rulescore.simulate(crowe_down)
    offered = [*choices(timeline), *usual_moments(timeline)]
    assert "Vega step 2" in offered
    assert [moment for moment in offered if moment.startswith("Crowe") or "step 1" in moment] == []


def test_a_standing_order_keeps_its_number_when_its_aim_is_swept():
    swept = rulescore.sweep(at("2.4", "trail-ambush"), "Crowe aim=2..5", "Crowe step 2", against="4 s")
    assert list(swept.margin) == [0.8, 0.4, 0, -0.4]


@pytest.mark.parametrize(("aim", "shot"), [(3, (2, 5)), (5, (2, 5)), (6, (2.4, 6)), (8, (3.2, 8)), (10, (4, 10))])
def test_a_varied_aim_keeps_what_is_gathered(aim, shot):
    assert shots_of(rulescore.vary(at(2, "aim-or-fire"), {"Crowe aim": aim})) == [shot]


def test_an_aim_can_be_changed_again_after_firing_now():
    fight = rulescore.vary(rulescore.vary(at(2, "aim-or-fire"), {"Crowe aim": 5}), {"Crowe aim": 7})
    assert [event.text for event in fight.events] == ["Crowe goes on with aim 7 at 2 s"]
    assert find_number(fight, "Crowe aim").value == 7
    assert shots_of(rulescore.loads(rulescore.dumps(fight))) == [(2.8, 7)]


def test_a_standing_order_goes_on_with_its_new_aim_and_its_played_shots_stand():
    fight = rulescore.vary(at("3.2", "trail-ambush"), {"Crowe aim": 3})
    assert shots_of(fight)[:3] == [(2.4, 4), (3.6, 3), (4.8, 3)]


def test_a_new_chance_for_a_standing_order_keeps_its_aim_too():
    fight = played("1.2", scenario(crowe("keep firing at Sentry with aim 2 (50%) until 2 s"), sentry())).scenario
    shots = rulescore.simulate(rulescore.vary(fight, {"Crowe chance": 80})).shots
    assert [(float(shot.at), shot.odds.chance) for shot in shots] == [(0.8, 50), (1.6, 80)]


def test_what_waits_for_a_shot_still_follows_it_when_its_aim_changes():
    vega = person("Vega", "wait for Crowe step 1", actions=4)
    timeline = play(crowe("aim 8 at Sentry", "kneel"), vega, sentry(), events=["Crowe goes on with aim 6 at 1 s"])
    assert ends(timeline) == [2.4, 2.8]
    assert ends(timeline, "Vega") == [2.4]
    assert timeline.step("Crowe", 1).cost == 6


def test_going_on_does_nothing_with_no_shot_under_way():
    timeline = play(crowe("wait 2 s", "aim 3 at Sentry"), sentry(), events=["Crowe goes on with aim 1 at 1 s"])
    assert ends(timeline) == [2, 3.2]
    assert not timeline.happenings[0].mattered


def test_the_aims_on_offer_begin_with_firing_now():
    in_play = rulescore.aim_chances(at(2, "aim-or-fire"), "Crowe step 1")
    prepared = rulescore.aim_chances(rulescore.example("aim-or-fire"), "Crowe step 1")
    assert list(in_play.aim[:3]) == [5, 6, 7]
    assert in_play.values.tolist() == prepared.values.tolist()[4:]


def test_the_longest_aim_is_tried_even_for_a_belt_that_would_then_last_over_an_hour():
    assert rulescore.aim_chances(at(6, "trail-ambush"), "Park step 2").aim.max() == 60


@pytest.mark.parametrize(("now", "times"), [(0, [0.4, 0.8]), ("0.8", [1.2, 1.6])])
def test_one_of_several_attacks_is_studied_too(now, times):
    fight = played(now, scenario(crowe("attack Sentry 4 times (30%)"), sentry())).scenario
    assert list(rulescore.aim_chances(fight, "Crowe step 1")["at"][:2]) == times


def test_several_attacks_are_weighed_as_they_are_planned():
    fight = scenario(crowe("attack Sentry 3 times (30%)"), sentry("aim 4 at Crowe (50%)"))
    aims = rulescore.best_aim(fight, "Crowe step 1").set_index("aim")
    assert aims.up[1] == pytest.approx(1 - 0.7**3 * 0.5)
    assert aims.up[2] == pytest.approx(1 - 0.7 * 0.5)


def test_the_advice_is_no_worse_than_the_plan():
    fight = at(2, "aim-or-fire")
    planned = rulescore.simulate(fight).step("Crowe", 1).hit_chance
    split = rulescore.best_split(fight, "Crowe step 1", actions=3)
    assert split.hit_chance[0] >= planned
    assert split.answer[0].startswith("Crowe has aim 5 already and 3 Actions to come")


def test_with_no_time_left_the_advice_is_to_fire_now():
    split = rulescore.best_split(at(2, "aim-or-fire"), "Crowe step 1", actions=0)
    assert split.aims[0] == (5,)
    assert "does best to fire now" in split.answer[0]


def test_a_played_shot_is_no_deadline():
    assert (
        "fires back at the end of Phase 2 (4 s)" in rulescore.best_split(at(2, "aim-or-fire"), "Crowe step 1").answer[0]
    )


def test_the_planned_aim_keeps_what_has_been_paid():
    fight = at(2, "aim-or-fire")
    aims = rulescore.best_aim(fight, "Crowe step 1").set_index("aim")
    assert aims.index[0] == 5
    assert aims.up[8] == rulescore.outcomes(fight).found.up["Crowe"]


def test_break_even_advises_no_aim_for_the_sake_of_restarting_it():
    fight = at(6, "trail-ambush")
    flips = rulescore.break_even(fight, "Crowe step 2", "Raider 1 step 2").set_index("number")
    assert rulescore.race(fight, "Crowe step 2", "Raider 1 step 2").outcome[0] == "second"
    assert flips.flips_at["Raider 1 step 2 aim"] > 3
    assert flips.flips_at["Crowe step 2 aim"] < 4


def test_break_even_knows_that_a_target_has_changed_sides():
    order = "keep firing at the enemy with aim 4 until 9 s"
    far = person("Vega", side="Guards", actions=4)
    fight = scenario(crowe(order, side="Squad"), sentry(side="Guards"), far, events=["Sentry joins Squad at 1 s"])
    fight = played("1.2", fight).scenario
    assert rulescore.race(fight, "Crowe step 1", "2 s").first_at[0] == 2.4
    assert rulescore.break_even(fight, "Crowe step 1", "2 s").set_index("number").flips_at["Crowe step 1 aim"] == 2


def test_a_comparison_quotes_the_next_shot():
    fight = at(3, "trail-ambush")
    rows = rulescore.compare(fight, {"Quicker": rulescore.vary(fight, {"Crowe aim": 2})})
    [(_, _, planned, quicker)] = rows[rows.part == "outcome"].values.tolist()
    assert planned.startswith("next of 29 shots at 4 s")
    assert quicker.startswith("next of 29 shots at 3.2 s")
