"""Every question, asked of every example and of a scene with bystanders, a signal and someone hidden.

Each is asked before play and in it. Each answer is checked against a lone run, or against symmetry.
"""

from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import islice

import pytest

import rulescore
from rulescore.core.live.live import Live
from rulescore.core.numbers.catalogue import numbers
from rulescore.core.numbers.number import NumberKind
from rulescore.core.rules.outcomes import outcomes
from rulescore.what_if import aiming, best_aim, both_systems, break_even, compare, even_fight, variants
from rulescore.what_if.moments import find_raced_moment, usual_moments
from rulescore.what_if.survival import going_that_way
from tests.story import CASES

SIGNAL = CASES / "questions" / "signal.yaml"
EXAMPLES = {path.stem: path for path in sorted((CASES.parents[1] / "data" / "examples").glob("*.yaml"))}
FIGHTS = EXAMPLES | {"signal": SIGNAL}
CLOCK = Fraction(1)
ROUGH = 0.15
NEVER = float("inf")


@cache
def fight_at(name, in_play):
    """In play, the clock is at 1 s, and the scene's signal was given at 0.5 s."""
    fight = Live(rulescore.load(FIGHTS[name]))
    if in_play and name == "signal":
        fight.edit(rulescore.vary, {"event 1 time": 0.5})
    if in_play:
        fight.go_to(CLOCK)
    return fight.scenario


def cases(wanted=lambda fight: True):
    """Marks a test to be run on each fight that is `wanted`, before play and in it."""
    found = []
    for name in FIGHTS:
        for when in ("prepared", "in-play"):
            fight = fight_at(name, when == "in-play")
            if wanted(fight):
                found.append(pytest.param(fight, id=f"{name}-{when}"))
    return pytest.mark.parametrize("fight", found)


def moments_of(fight):
    """The two that the page opens on. Times stand in where fewer have anything left to do."""
    return [*usual_moments(rulescore.simulate(fight)), "3 s", "4 s"][:2]


def lone_time(fight, text):
    """When a moment comes, read straight from one run."""
    point = find_raced_moment(fight, text)
    if point.who is None:
        return point.seconds
    step = rulescore.simulate(fight).step(point.who, point.step)
    if point.shot:
        return step.shots[point.shot - 1].at if point.shot <= len(step.shots) else NEVER
    return step.end if step.status == "done" else NEVER


def lone_winner(fight, first, second):
    one, other = lone_time(fight, first), lone_time(fight, second)
    if one == other:
        return "neither" if one == NEVER else "tie"
    return "first" if one < other else "second"


def speed_of(fight):
    """The name of a number that changes how soon someone is done, and two values for it."""
    kinds = (NumberKind.ACTIONS, NumberKind.ATHLETICS, NumberKind.ATTACKS, NumberKind.TIME)
    number = next(each for each in numbers(fight) if each.kind in kinds and each.matters and not each.played)
    return number.name, [int(number.value) + 1, int(number.value) + 3]


def next_shots(fight):
    timeline = rulescore.simulate(fight)
    return [shot for shot in timeline.to_come(timeline.shots) if shot.odds]


def all_shots_have_odds(fight):
    return all(shot.odds for shot in rulescore.simulate(fight).shots)


def what_happens(timeline):
    steps = [(step.status, step.end) for step in timeline.steps]
    shots = [(shot.at, shot.target, shot.odds and shot.odds.chance) for shot in timeline.shots]
    return steps, shots


@cases()
def test_a_race_is_won_as_in_a_lone_run(fight):
    first, second = moments_of(fight)
    assert rulescore.race(fight, first, second).outcome[0] == lone_winner(fight, first, second)


@cases()
def test_each_cell_of_a_sweep_is_a_lone_run(fight):
    first, second = moments_of(fight)
    name, values = speed_of(fight)
    swept = rulescore.sweep(fight, f"{name}={values[0]}, {values[1]}", first, against=second)
    assert list(swept.outcome) == [lone_winner(rulescore.vary(fight, {name: each}), first, second) for each in values]


@cases()
def test_each_value_that_break_even_tries_is_won_as_in_a_lone_run(fight):
    first, second = moments_of(fight)
    search = break_even.Search(fight, (find_raced_moment(fight, first), find_raced_moment(fight, second)))
    list(islice(search.run(), 60))
    assert search.race.winner == lone_winner(fight, first, second)
    for flip in search.flips:
        for stretch in flip.stretches:
            if stretch.winner:
                assert stretch.winner == lone_winner(flip.number.put(fight, stretch.low), first, second)


@cases()
def test_compare_finds_a_difference_just_where_two_lone_runs_have_one(fight):
    name, values = speed_of(fight)
    original = rulescore.simulate(fight)
    for variant in (fight, rulescore.vary(fight, {name: values[1]})):
        [kept] = variants.going_on(variants.add(replace(fight, variants=()), "B", variant)).values()
        said = compare.answer([("A", original), ("B", rulescore.simulate(kept))])
        alike = what_happens(original) == what_happens(rulescore.simulate(variant))
        assert (said == "Every step comes out the same.") == alike


@cases(all_shots_have_odds)
def test_the_likeliest_ways_can_each_be_played_as_a_lone_run(fight):
    found = outcomes(fight, error=ROUGH)
    assert sum(found.endings.values()) == pytest.approx(1)
    for way in found.ways(2):
        timeline = rulescore.simulate(going_that_way(fight, way))
        assert tuple(lane.name for lane in timeline.lanes if lane.down is not None) == way.down


@cases(lambda fight: fight.system == "phases" and next_shots(fight))
def test_each_aim_goes_off_as_in_a_lone_run(fight):
    shot = next_shots(fight)[0]
    study = aiming.study(fight, find_raced_moment(fight, f"{shot.shooter} step {shot.step}"))
    aims = best_aim.for_each_aim(study)
    assert what_happens(rulescore.simulate(aims[study.shot.aim])) == what_happens(rulescore.simulate(fight))
    for aim in {study.aims[0], study.aims[-1]} - {study.shot.aim}:
        lone = next(each for each in next_shots(aims[aim]) if each.shooter == shot.shooter)
        assert lone.at == study.shots[aim].at
        assert lone.odds.chance == study.chance(aim, aim)


@cases()
def test_both_systems_shows_the_fight_as_prepared_or_says_what_it_lacks(fight):
    prepared = rulescore.as_prepared(fight)
    try:
        lone = [rulescore.simulate(replace(prepared, system=system)) for system in ("phases", "rounds")]
    except rulescore.ScenarioError:
        with pytest.raises(rulescore.ScenarioError):
            both_systems.under_both(fight)
        return
    both = both_systems.under_both(fight)
    assert [what_happens(timeline) for _, timeline in both] == [what_happens(timeline) for timeline in lone]
    sentences = both_systems.order_changes(both)
    assert len(set(sentences)) == len(sentences)


@cases(lambda fight: fight.sides and all_shots_have_odds(fight))
def test_a_side_comes_off_better_just_as_often_as_its_enemies_come_off_worse(fight):
    one, other = (side for side in fight.sides if even_fight.enemies_of(fight, side))
    found = outcomes(fight, error=ROUGH)
    ours, theirs = (even_fight.balance(found, side, even_fight.enemies_of(fight, side)) for side in (one, other))
    assert ours.better == theirs.worse
    assert ours.worse == theirs.better


@pytest.mark.parametrize("side", ["Police", "Robbers"])
def test_a_mirror_fight_is_even_whoever_looks_on(side):
    fight = fight_at("signal", in_play=True)
    scales = even_fight.Scales(fight, side)
    next(each for each in scales.run(2) if each.even)
    assert scales.even == 2
    assert scales.weighed[2].better > 0
    assert scales.weighed[2].lead == pytest.approx(0)


def test_a_mirror_fight_is_a_tie_and_leaves_each_as_likely_to_stand_as_their_double():
    fight = fight_at("signal", in_play=True)
    assert rulescore.race(fight, "Birch step 2", "Finch step 2").outcome[0] == "tie"
    up = outcomes(fight).up
    assert 0 < up["Ash"] < 1
    assert (up["Ash"], up["Birch"]) == pytest.approx((up["Rook"], up["Finch"]))
    assert up["Teller"] == 1
