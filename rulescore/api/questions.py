"""The what-if questions from plain Python. Each answer is a pandas table."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from rulescore.api.results import frame
from rulescore.core.edits.pinning import pinned
from rulescore.core.edits.plans import give_orders, set_plans
from rulescore.core.model.event import EventKind
from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.words import plain
from rulescore.core.notation.step_reader import read_steps
from rulescore.core.notation.vocabulary import Vocabulary
from rulescore.core.numbers.catalogue import find_number
from rulescore.core.numbers.number import Number
from rulescore.core.rules.facts import present
from rulescore.core.rules.outcomes import outcomes
from rulescore.core.rules.simulate import simulate

# Three modules are imported under other names, because functions in this file have the same names as they do.
from rulescore.what_if import aiming, races, sweeps, variants
from rulescore.what_if import best_aim as safest
from rulescore.what_if import break_even as flipping
from rulescore.what_if import compare as differences
from rulescore.what_if.moments import find_raced_moment

if TYPE_CHECKING:
    import pandas as pd


def vary(scenario: Scenario, changes: Mapping[str, float | Sequence[str]]) -> Scenario:
    """A changed copy: `{"Crowe actions": 6}` sets a number, and `{"Crowe": ["kneel"]}` a whole plan.

    In a fight in play each change applies from the clock, and a plan is given as new orders.
    """
    for name, value in changes.items():
        if isinstance(value, str) and not value[:1].isdigit():
            value = [value]  # a plan of one step
        if isinstance(value, Sequence) and not isinstance(value, str):
            scenario = pinned(_with_plan(scenario, scenario.combatant(name).name, value))
        else:
            number = find_number(scenario, name)
            scenario = number.put(scenario, _amount(number, value))
    if scenario.in_play:
        return simulate(scenario).scenario  # simulating raises an error if the change alters what has been played
    return scenario


def _with_plan(scenario: Scenario, name: str, lines: Sequence[str]) -> Scenario:
    """With their plan replaced or, if they are already in a fight in play, with new orders."""
    if name not in present(scenario):
        return set_plans(scenario, {scenario.index_of(name): lines})
    return give_orders(scenario, name, EventKind.NEW_ORDERS, read_steps("\n".join(lines), Vocabulary.of(scenario)))


def _amount(number: Number, value: object) -> Fraction:
    """A value that the caller gave for `number`, as an exact fraction. Raises a Mistake if it is not numeric."""
    try:
        amount = Fraction(str(value))
    except ValueError:
        fix = f"Give a plain number, such as {plain(number.value)}."
        raise Mistake(f'{number.name} cannot be "{value}"', fix) from None
    return sweeps.in_its_unit(number, [amount])[0]


def _points(scenario: Scenario, first: str, second: str) -> races.Points:
    return find_raced_moment(scenario, first), find_raced_moment(scenario, second)


def race(scenario: Scenario, first: str, second: str) -> pd.DataFrame:
    """One row: which moment comes first, the margin in seconds and in Actions or rounds, and the sentence."""
    timeline = simulate(scenario)
    result = races.run_race(timeline, *_points(scenario, first, second))
    row = {
        "outcome": str(result.winner),
        "first_at": plain(result.first.at),
        "second_at": plain(result.second.at),
        "margin": plain(result.margin),
        f"{timeline.system.unit.lower()}s": races.units_behind(result),
        "answer": races.answer(result),
    }
    return frame([row], row)


def compare(scenario: Scenario, others: Mapping[str, Scenario] | None = None, standing: bool = False) -> pd.DataFrame:
    """What differs between a scenario and `others` (by default its variants). `standing` adds who is left standing."""
    if others is None:
        others = variants.going_on(scenario)
    named = {variants.ORIGINAL: scenario, **others}
    timelines = [(name, simulate(version)) for name, version in named.items()]
    rows = [("input", *row) for row in differences.input_differences([*named.values()])]
    rows += [("outcome", *row) for row in differences.result_differences(timelines)]
    if standing:
        rows += [
            ("standing", *row) for row in differences.chance_rows([outcomes(version) for version in named.values()])
        ]
    return frame(rows, ["part", "what", *named])


def sweep(
    scenario: Scenario, vary: str | Sequence[str], measure: str, against: str | None = None, chance: bool = False
) -> pd.DataFrame:
    """A row for each value of one or two numbers, as in "Crowe actions=1..12". "Crowe standing" is a measure too."""
    if isinstance(vary, str):
        vary = [vary]
    plan = sweeps.plan_sweep(scenario, vary, measure, against, chance)
    header, rows = sweeps.as_rows(plan, list(sweeps.cells(plan)))
    return frame(rows, header)


def break_even(scenario: Scenario, first: str, second: str) -> pd.DataFrame:
    """The numbers that can flip a race, the smallest change first."""
    rows = []
    for flip in flipping.search(scenario, _points(scenario, first, second)).flips:
        varied = flip.number
        nearest = flip.nearest
        ranges = flipping.ranges(flip, nearest.winner)
        rows.append((varied.name, plain(varied.value), plain(nearest.value), str(nearest.winner), ranges))
    return frame(rows, ["number", "now", "flips_at", "winner", "winning_ranges"])


def aim_chances(scenario: Scenario, shot: str) -> pd.DataFrame:
    """When a shot would go off, and its chance, for each length of aim there is time for."""
    study = aiming.study(scenario, find_raced_moment(scenario, shot))
    rows = [(aim, plain(fired.at), fired.odds.chance if fired.odds else None) for aim, fired in study.shots.items()]
    return frame(rows, ["aim", "at", "hit_chance"])


def best_aim(scenario: Scenario, shot: str) -> pd.DataFrame:
    """For each length of aim, the chance that the shooter is left standing and that the target is. `best` marks one."""
    study = aiming.study(scenario, find_raced_moment(scenario, shot))
    by_aim = {aim: outcomes(fight) for aim, fight in safest.for_each_aim(study).items()}
    who = study.planned.combatant
    best = safest.best(study, by_aim)
    rows = [(aim, odds.up[who], odds.up[study.target], odds.error, aim == best) for aim, odds in by_aim.items()]
    return frame(rows, ["aim", "up", "target_up", "error", "best"])


def best_split(scenario: Scenario, shot: str, actions: int | None = None) -> pd.DataFrame:
    """One row: the aims likeliest to hit at least once in `actions` Actions (by default, the time there is)."""
    study = aiming.study(scenario, find_raced_moment(scenario, shot))
    split = aiming.best_split(study, actions)
    row = split.aims, float(split.chance * 100), aiming.answer(study, actions)
    return frame([row], ["aims", "hit_chance", "answer"])
