"""The what-if questions from plain Python. Each answer is a pandas table."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from .api import frame
from .edits.numbers import find_number
from .edits.plans import set_plans
from .files.pinning import pinned
from .rules.scenario import Scenario
from .rules.simulate import simulate
from .rules.words import plain
from .whatif import aiming, races, sweeps, variants
from .whatif import break_even as even
from .whatif import compare as differences

if TYPE_CHECKING:
    import pandas as pd


def vary(scenario: Scenario, changes: Mapping[str, float | Sequence[str]]) -> Scenario:
    """A changed copy: `{"Crowe actions": 6}` sets a number, and `{"Crowe": ["kneel"]}` a whole plan."""
    for name, value in changes.items():
        if isinstance(value, Sequence):
            lines = [value] if isinstance(value, str) else value
            scenario = pinned(set_plans(scenario, {scenario.position(name): lines}))
        else:
            scenario = find_number(scenario, name).put(scenario, Fraction(str(value)))
    return scenario


def _points(scenario: Scenario, first: str, second: str) -> tuple[races.Point, races.Point]:
    return races.find_point(scenario, first), races.find_point(scenario, second)


def race(scenario: Scenario, first: str, second: str) -> pd.DataFrame:
    """One row: which moment comes first, the margin in seconds and in Actions or rounds, and the sentence."""
    timeline = simulate(scenario)
    result = races.run_race(timeline, *_points(scenario, first, second))
    behind = races.units_behind(timeline, result)
    row = {
        "outcome": result.outcome,
        "first_at": plain(result.reached[0].at),
        "second_at": plain(result.reached[1].at),
        "margin": plain(result.margin),
        f"{timeline.system.unit.lower()}s": behind[0] if behind else None,
        "answer": races.answer(timeline, result),
    }
    return frame([row], row)


def compare(scenario: Scenario, others: Mapping[str, Scenario] | None = None) -> pd.DataFrame:
    """What differs between a scenario and `others` (by default its saved variants)."""
    named = {variants.ORIGINAL: scenario, **(dict(scenario.variants) if others is None else others)}
    inputs = differences.input_differences([*named.values()])
    outcomes = differences.outcome_differences([(name, simulate(each)) for name, each in named.items()])
    rows = [
        (part, row.what, *row.values) for part, found in (("input", inputs), ("outcome", outcomes)) for row in found
    ]
    return frame(rows, ["part", "what", *named])


def sweep(
    scenario: Scenario, vary: str | Sequence[str], measure: str, against: str | None = None, chance: bool = False
) -> pd.DataFrame:
    """A row for each value of one or two numbers, given as "Crowe actions=1..12"."""
    plan = sweeps.plan_sweep(scenario, [vary] if isinstance(vary, str) else vary, measure, against, chance)
    header, rows = sweeps.as_rows(plan, list(sweeps.cells(plan)))
    return frame(rows, header)


def break_even(scenario: Scenario, first: str, second: str) -> pd.DataFrame:
    """The numbers that can flip a race, the smallest change first."""
    points = _points(scenario, first, second)
    rows = [
        (each.number.name, plain(each.number.value), plain(each.nearest), each.outcome, even.ranges(each, each.outcome))
        for each in even.ranked(even.scanning(scenario, points))
    ]
    return frame(rows, ["number", "now", "flips_at", "winner", "winning_ranges"])


def aim_chances(scenario: Scenario, shot: str) -> pd.DataFrame:
    """When a shot would go off, and its chance, for each length of aim there is time for."""
    fired = aiming.study(scenario, races.find_point(scenario, shot)).shots
    return frame(
        [(each.aim, plain(each.at), each.odds and each.odds.chance) for each in fired], ["aim", "at", "hit_chance"]
    )


def best_split(scenario: Scenario, shot: str, actions: int | None = None) -> pd.DataFrame:
    """One row: the aims likeliest to hit at least once in `actions` Actions (by default, the time there is)."""
    study = aiming.study(scenario, races.find_point(scenario, shot))
    split = aiming.best_split(study, actions)
    return frame(
        [(split.aims, float(split.chance * 100), aiming.answer(study, actions))], ["aims", "hit_chance", "answer"]
    )
