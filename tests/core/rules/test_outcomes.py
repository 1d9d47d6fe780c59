from dataclasses import replace
from fractions import Fraction
from functools import reduce

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import rulescore
from rulescore.core.model.rolls import Roll
from rulescore.core.model.steps import Moment
from rulescore.core.rules import outcomes as counting
from rulescore.core.rules.outcomes import estimates, outcomes
from rulescore.what_if.survival import going_that_way
from tests.fights import firefights
from tests.story import CASES, add_event, complaint, crowe, play, scenario, sentry


def case(name):
    return rulescore.load(CASES / f"consequences/{name}.yaml")


def test_a_duel_is_counted_exactly():
    duel = outcomes(case("duel"))
    assert duel.method == "exact"
    assert duel.runs == 5
    assert duel.error == 0
    assert duel.finished
    assert duel.up_over_time("Crowe") == [(0, 1), (1, 0.7), (2, 0.49)]
    assert duel.sides["Crowe"].losses == (0.49, 0.51)


def test_the_likeliest_ways_replay():
    fight = case("keep-firing")
    ways = outcomes(fight).ways(most=8)
    assert sum(way.chance for way in ways) == pytest.approx(1)
    assert [way.chance for way in ways] == sorted((way.chance for way in ways), reverse=True)
    for way in ways:
        timeline = rulescore.simulate(going_that_way(fight, way))
        assert tuple(lane.name for lane in timeline.lanes if lane.down is not None) == way.down
        assert not timeline.unused_results


@pytest.mark.parametrize("until", [Moment(Fraction(1)), Moment(Fraction(199, 100)), Moment(who="Guard", step=1)])
def test_until_stops_the_count(until):
    assert outcomes(case("duel"), until).up == {"Crowe": 0.7, "Guard": 1}


def test_from_here_the_shots_so_far_stand_as_played():
    assert outcomes(replace(case("duel"), now=Fraction(3, 2))).up == {"Crowe": 0.7, "Guard": 0.2}


def test_from_here_a_shot_at_the_clock_is_still_to_be_rolled():
    assert outcomes(replace(case("duel"), now=Fraction(1))).up == {"Crowe": 0.49, "Guard": 0.44}


def test_only_a_shot_that_matters_needs_a_chance():
    people = crowe("aim 2 at Sentry"), sentry()
    words = complaint(outcomes, scenario(*people))
    assert "Crowe, step 1: this shot’s chance to hit is not known: the odds need a gun skill" in words
    assert outcomes(scenario(*people, events=["Sentry down at Crowe step 1"])).up["Sentry"] == 0
    assert outcomes(scenario(crowe("aim 1 at Sentry (100%)", "aim 1 at Sentry"), sentry())).up["Sentry"] == 0


def test_a_thousand_branches_are_still_counted():
    found = outcomes(scenario(crowe("attack Sentry 60 times (1%)"), sentry("wait 1 s"), system="rounds"))
    assert found.runs == 61
    assert found.up["Sentry"] == pytest.approx(0.99**60)
    pairs = [(f"A{n}", f"B{n}") for n in range(3)]
    people = [{"name": a, "actions": 4, "plan": [f"attack {b} 9 times (10%)"]} for a, b in pairs]
    found = outcomes(scenario(*people, *({"name": b, "actions": 4} for _, b in pairs)))
    assert found.method == "exact"
    assert found.runs == 1000
    assert found.up["B0"] == pytest.approx(0.9**9)


def test_a_squad_fight_is_sampled_in_slices_and_repeats_from_its_seed():
    ambush = case("trail-ambush")
    slices = list(estimates(ambush, seed=1, error=0.08))
    assert len(slices) > 2
    assert [each.finished for each in slices] == [False] * (len(slices) - 1) + [True]
    assert slices[-1].error <= 0.08 < slices[0].error
    assert outcomes(replace(ambush, combatants=ambush.combatants[::-1]), seed=1, error=0.08).up == slices[-1].up
    assert outcomes(ambush, seed=2, error=0.08).up != slices[-1].up


@given(firefights())
def test_a_later_order_or_overrule_changes_no_shot_so_far(fight):
    def so_far(timeline):
        return [shot for shot in timeline.shots if shot.at <= 3]

    events = ["Crowe is prone at 3 s", "Guard is placed at 90 m at 3 s", "Crowe has new orders at 3 s: kneel"]
    changed = reduce(add_event, events, fight)
    assert so_far(rulescore.simulate(changed)) == so_far(rulescore.simulate(fight))


def brute_force(fight):
    """Record each result of the first unrolled shot in turn, and simulate afresh."""
    timeline = rulescore.simulate(fight)
    shot = next((shot for shot in timeline.shots if shot.needs_roll), None)
    if shot is None:
        return {lane.name: Fraction(lane.down is None) for lane in timeline.lanes}
    down = shot.odds.probability * fight.combatant(shot.target).falls
    up = dict.fromkeys(fight.names, Fraction(0))
    for roll, chance in ((Roll.DOWN, down), (Roll.MISS, 1 - down)):
        if chance:
            for name, share in brute_force(replace(fight, results=(*fight.results, (shot.name, roll)))).items():
                up[name] += chance * share
    return up


@settings(max_examples=40)
@given(firefights())
def test_exact_outcomes_equal_a_brute_force_count(fight):
    found = outcomes(fight)
    assume(found.runs < 150)
    assert found.up == pytest.approx({name: float(share) for name, share in brute_force(fight).items()})
    for name in fight.names:
        assert found.up_over_time(name)[-1][1] == pytest.approx(found.up[name])
    for side in found.sides.values():
        assert side.mean_up == pytest.approx(sum(found.up[name] for name in side.members))


@pytest.mark.parametrize("name", ["duel", "keep-firing", "closing-in"])
def test_sampling_agrees_with_the_count_within_its_error(name, monkeypatch):
    exact = outcomes(case(name))
    monkeypatch.setattr(counting, "MAX_BRANCHES", 0)
    samples = [outcomes(case(name), seed=seed, error=0.1) for seed in range(60)]
    within = [abs(each.up[who] - exact.up[who]) <= each.error for each in samples for who in exact.up]
    for name, side in exact.sides.items():
        means = [each.sides[name] for each in samples]
        assert sum(abs(mean.mean_up - side.mean_up) <= mean.mean_up_error for mean in means) >= 0.85 * len(means)
    assert {each.method for each in samples} == {"sampled"}
    assert sum(within) >= 0.9 * len(within)


@given(firefights(), st.randoms(use_true_random=False))
def test_roster_order_changes_nothing(fight, chance):
    shuffled = replace(fight, combatants=tuple(chance.sample(fight.combatants, len(fight.combatants))))
    one, other = rulescore.simulate(fight), rulescore.simulate(shuffled)
    assert [other.lane(lane.name) for lane in one.lanes] == list(one.lanes)
    assert outcomes(shuffled, error=0.2).up == outcomes(fight, error=0.2).up


@given(firefights())
def test_every_firefight_can_be_told_and_drawn(fight):
    timeline = rulescore.simulate(fight)
    told = timeline.account()
    assert all(timeline.working(step.combatant, step.step) for step in timeline.steps)
    assert all(f"{shot.odds.chance}% to hit" in told for shot in timeline.shots if not shot.target_down)
    assert all("layout" in chart(timeline) for chart in rulescore.api.results.CHARTS.values())


@given(
    st.integers(1, 9), st.integers(1, 8), st.integers(6, 900), st.sampled_from(["standing", "kneeling"]), st.booleans()
)
def test_going_prone_never_makes_someone_easier_to_hit_than_standing_still(aim, actions, feet, posture, cover):
    def chances(*plan):
        shooter = crowe(*[f"aim {aim} at Sentry"] * 3, skill=4, weapon="M16", position="0 ft")
        target = sentry(*plan, actions=actions, position=f"{feet} ft", posture=posture, cover=cover)
        return [shot.odds.chance for shot in play(shooter, target).shots]

    assert all(prone <= still for prone, still in zip(chances("go prone"), chances(), strict=True))
