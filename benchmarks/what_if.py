"""How long the what-if questions take, in milliseconds."""

import re
import time
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise, product
from statistics import median, quantiles
from string import ascii_uppercase
from timeit import repeat
from typing import NamedTuple

import yaml

import rulescore
from rulescore.core.live.live import Live
from rulescore.core.model.rolls import Roll
from rulescore.core.rules.outcomes import Method, estimates
from rulescore.what_if import break_even
from rulescore.what_if.moments import find_raced_moment, usual_moments

from .measuring import Bench, Row, timed, yardstick
from .subjects import fight

SAMPLING_SECONDS = 1.5


class Sampling(NamedTuple):
    first_estimate: float
    finished: float
    slice: float  # 19 in 20 are shorter


def trail_ambush() -> Sampling:
    times, shown = [time.perf_counter()], []
    for found in estimates(rulescore.example("trail-ambush")):
        times.append(time.perf_counter())
        if found.worth_showing:
            shown.append(times[-1])
    assert found.error <= 0.02
    slices = [1000 * (end - start) for start, end in pairwise(times)]
    return Sampling(1000 * (shown[0] - times[0]), sum(slices), quantiles(slices, n=20)[-1])


def separate_ambushes(times: int) -> rulescore.Scenario:
    """So many at once, each between its own two sides: everyone has the work that they have in one."""
    ambush = yaml.safe_load(rulescore.dumps(rulescore.example("trail-ambush")))
    people = []
    for letter, who in product(ascii_uppercase[:times], ambush["combatants"]):
        enemy = "any Raiders" if who["side"] == "Squad" else "any Squad"
        plan = [
            re.sub(r"at (any \w+|\w+)", rf"at \1 {letter}", step.replace("the enemy", enemy)) for step in who["plan"]
        ]
        people.append(who | {"name": f"{who['name']} {letter}", "side": f"{who['side']} {letter}", "plan": plan})
    return rulescore.loads(yaml.safe_dump(ambush | {"combatants": people}))


def one_sample(scenario: rulescore.Scenario) -> float:
    marks = []
    for found in estimates(scenario):
        if found.method is Method.SAMPLED:
            marks.append((time.perf_counter(), found.runs))
            if marks[-1][0] - marks[0][0] >= SAMPLING_SECONDS:
                break
    (start, before), (end, after) = marks[0], marks[-1]
    return 1000 * (end - start) / (after - before)


def breaking_even(repeats: int) -> float:
    """A race between two last steps, so that every step of theirs bears on it."""
    scenario = fight()
    points = find_raced_moment(scenario, "Soldier 0 step 10"), find_raced_moment(scenario, "Soldier 5 step 10")
    return timed({"search": lambda: break_even.search(scenario, points)}, repeats)["search"]


def ambush_break_even(repeats: int, seconds: int = 0, fallen: Sequence[str] = ()) -> float:
    """The CPU time for the race that the page opens on, with the clock there and some down to the first shot."""
    played = Live(rulescore.example("trail-ambush"))
    played.go_to(Fraction(seconds))
    for name in fallen:
        shot = next(shot for shot in played.playable().shots if shot.target == name)
        played.record({shot.name: Roll.DOWN})
        played.go_to(Fraction(seconds))
    scenario = played.scenario
    first, second, *_ = usual_moments(played.playable())
    points = find_raced_moment(scenario, first), find_raced_moment(scenario, second)
    times = repeat(lambda: break_even.search(scenario, points), timer=time.process_time, repeat=repeats, number=1)
    return 1000 * median(times)


def rows(bench: Bench) -> Iterator[Row]:
    sampling = trail_ambush()
    plain = yardstick()
    yield Row("Trail ambush: first estimate / plain Python", sampling.first_estimate, plain)
    yield Row("Trail ambush: within 2 points / plain Python", sampling.finished, plain)
    yield Row("Trail ambush: one slice of work / plain Python", sampling.slice, plain)
    subjects = separate_ambushes(10), rulescore.example("trail-ambush")
    samples = [[one_sample(each) for each in subjects] for _ in range(bench.repeats(3))]
    yield Row("Ten ambushes at once / one: a sample", *map(median, zip(*samples, strict=True)), 15)
    yield Row("Break-even, 12 × 10 steps / plain Python", breaking_even(bench.repeats(3)), yardstick())
    repeats = bench.repeats(5)
    prepared = ambush_break_even(repeats)
    yield Row("Break-even, trail ambush: at 6 s / as prepared, CPU time", ambush_break_even(repeats, 6), prepared, 3)
    with_falls = ambush_break_even(repeats, 6, ["Raider 1", "Raider 2"])
    yield Row("The same with two raiders down / as prepared, CPU time", with_falls, prepared, 3)
