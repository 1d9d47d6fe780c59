"""How long the what-if questions take, in milliseconds. `rows` sets each against its target."""

import re
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, product
from statistics import median, quantiles
from string import ascii_uppercase
from typing import NamedTuple

import yaml

import rulescore
from rulescore.core.numbers.sides import set_size
from rulescore.core.rules.outcomes import Method, estimates, outcomes
from rulescore.what_if import break_even
from rulescore.what_if.moments import find_point

from .in_process import timed
from .subjects import fight

DUEL = """
combatants:
  - {name: Crowe, actions: 5, plan: [aim 5 at Guard (80%)]}
  - {name: Guard, actions: 4, plan: [aim 2 at Crowe (30%), aim 2 at Crowe (30%)]}
"""
SAMPLING_SECONDS = 1.5


class Row(NamedTuple):
    what: str
    value: float
    against: float
    target: float | None  # for value / against; None where it is only reported


class Sampling(NamedTuple):
    first_estimate: float
    finished: float
    slice: float  # 19 in 20 are shorter


def duel() -> float:
    scenario = rulescore.loads(DUEL)
    return timed({"duel": lambda: outcomes(replace(scenario))}, 21)["duel"]


def trail_ambush() -> Sampling:
    times, shown = [time.perf_counter()], []
    for found in estimates(rulescore.example("trail-ambush")):
        times.append(time.perf_counter())
        if found.worth_showing:
            shown.append(times[-1])
    assert found.error <= 0.02
    slices = [1000 * (end - start) for start, end in pairwise(times)]
    return Sampling(1000 * (shown[0] - times[0]), sum(slices), quantiles(slices, n=20)[-1])


def crowded_ambush(times: int) -> rulescore.Scenario:
    """Both sides made larger. They all fire at the nearest enemy, so the fight is longer as well."""
    scenario = rulescore.example("trail-ambush")
    for side, members in scenario.sides.items():
        scenario = set_size(scenario, side, times * len(members))
    return scenario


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


def breaking_even() -> float:
    """A race between two last steps, so that every step of theirs bears on it."""
    scenario = fight()
    points = find_point(scenario, "Soldier 0 step 10"), find_point(scenario, "Soldier 5 step 10")
    return timed({"search": lambda: break_even.search(scenario, points)}, 3)["search"]


def rows(redraw: float) -> Iterator[Row]:
    """`redraw` is the time from a slider to its chart."""
    yield Row("A duel’s outcomes / slider to chart", duel(), redraw, 1)
    sampling = trail_ambush()
    yield Row("Trail ambush: first estimate / slider to chart", sampling.first_estimate, redraw, 10)
    yield Row("Trail ambush: within 2 points / slider to chart", sampling.finished, redraw, 100)
    yield Row("Trail ambush: one slice of work / slider to chart", sampling.slice, redraw, 0.25)
    subjects = rulescore.example("trail-ambush"), separate_ambushes(10), crowded_ambush(10)
    samples = [[one_sample(each) for each in subjects] for _ in range(3)]
    usual, separate, crowded = map(median, zip(*samples, strict=True))
    yield Row("10 × the combatants, as ten ambushes at once: one sample", separate, usual, 15)
    yield Row("10 × the combatants, as one crowd in a longer fight: one sample", crowded, usual, None)
    yield Row("Break-even, 12 × 10 steps / slider to chart", breaking_even(), redraw, 50)
