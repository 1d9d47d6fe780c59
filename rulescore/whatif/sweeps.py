"""One run of the scenario for every value of one or two numbers."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any, NamedTuple

from ..edits.numbers import Number, find_number
from ..files import quantities
from ..rules.odds import odds
from ..rules.problems import Mistake, ScenarioError
from ..rules.scenario import Scenario
from ..rules.simulate import simulate
from ..rules.steps import Shot
from ..rules.systems import SYSTEMS
from ..rules.words import exact, number, plain
from .races import Point, find_point, margin_if_standing, reach, run_race, verdict

MAX_CELLS = 100_000
FAILED = "error"


class Axis(NamedTuple):
    name: str  # as given
    number: Number
    values: Sequence[Fraction]


class Sweep(NamedTuple):
    scenario: Scenario
    axes: Sequence[Axis]
    measure: Point
    against: Point | None = None
    chance: bool = False
    standing: bool = False  # whether a margin runs on past the loser's going down

    @property
    def size(self) -> int:
        return prod(len(axis.values) for axis in self.axes)


class Cell(NamedTuple):
    values: tuple[Fraction, ...]
    status: str
    end: Fraction | None = None
    margin: Fraction | None = None
    outcome: str | None = None
    hit_chance: int | None = None
    why: str = ""

    def figure(self, quantity: str) -> float | None:
        """`quantity` is end, margin or hit_chance. A wasted step ends, but has no finish time."""
        value = getattr(self, quantity)
        return None if value is None or (quantity == "end" and self.status != "done") else float(value)


def _too_many(size: int) -> Mistake:
    return Mistake(f"{size:,} cells is past the limit of {MAX_CELLS:,}", "Narrow a range, or take bigger steps.")


def spread(low: Fraction, high: Fraction, step: Fraction) -> list[Fraction]:
    if step <= 0 or high < low:
        why = f"the range {exact(low)}..{exact(high)} step {exact(step)} is empty"
        raise Mistake(why, "Put the smaller number first, with a step above zero: 1..12.")
    if (size := (high - low) // step + 1) > MAX_CELLS:
        raise _too_many(size)
    return [low + step * place for place in range(size)]


def read_range(text: str) -> list[Fraction]:
    """`1..12`, `0..3 step 0.5` or `2, 4, 8`."""
    if match := re.fullmatch(r"(?i)(.+?)(?:\.\.|\bto\b)(.+?)(?:(?:step|by|:)(.+))?", text.strip()):
        return spread(*(quantities.number(part) for part in (match[1], match[2], match[3] or "1")))
    if not text.strip():
        raise Mistake("the range is empty", 'Write it after the name: "Crowe actions=1..12".')
    return list(dict.fromkeys(quantities.number(part) for part in text.split(",")))


def shot_at(scenario: Scenario, point: Point) -> Shot:
    """The shot that a point names. Raises Mistake unless it has odds."""
    if not SYSTEMS[scenario.system].has_actions:
        raise Mistake("the text of Rounds gives no odds", "Switch to Phases to see chances to hit.")
    shot = scenario.steps_of(point.who)[point.step - 1].act if point.who else None
    if point.who is None or not isinstance(shot, Shot) or shot.physical:
        raise Mistake(f"{point.label} is not a shot", "Choose a step that aims at someone.")
    odds(scenario.combatant(point.who), shot, shot.aim, False, False)
    return shot


def checked(sweep: Sweep) -> Sweep:
    if not 1 <= len(sweep.axes) <= 2 or len({axis.number.name for axis in sweep.axes}) < len(sweep.axes):
        raise Mistake("a sweep varies one number, or two different ones", "Choose again.")
    if sweep.size > MAX_CELLS:
        raise _too_many(sweep.size)
    if sweep.chance:
        shot_at(sweep.scenario, sweep.measure)
    return sweep


def plan_sweep(
    scenario: Scenario, vary: Sequence[str], measure: str, against: str | None = None, chance: bool = False
) -> Sweep:
    """From text such as "Crowe actions=1..12". Every problem is listed at once."""
    problems, axes, points = [], [], []
    for text in vary:
        name, _, values = text.rpartition("=") if "=" in text else (text, "", "")
        try:
            axes.append(Axis(name.strip(), find_number(scenario, name.strip()), read_range(values)))
        except Mistake as mistake:
            problems.append(mistake.at(f'vary "{text}"'))
    for text in [measure] if against is None else [measure, against]:
        try:
            points.append(find_point(scenario, text))
        except Mistake as mistake:
            problems.append(mistake.at(f'measure "{text}"'))
    if problems:
        raise ScenarioError(problems)
    return checked(Sweep(scenario, axes, points[0], points[1] if against is not None else None, chance))


def scenario_at(sweep: Sweep, values: Sequence[Fraction]) -> Scenario:
    scenario = sweep.scenario
    for axis, value in zip(sweep.axes, values, strict=True):
        scenario = axis.number.put(scenario, value)
    return scenario


def cell(sweep: Sweep, values: tuple[Fraction, ...]) -> Cell:
    try:
        timeline = simulate(scenario_at(sweep, values))
    except ScenarioError as error:
        return Cell(values, FAILED, why=str(error.problems[0]))
    reached = reach(timeline, sweep.measure)
    race = sweep.against and run_race(timeline, sweep.measure, sweep.against)
    # A wasted step has an end too, as in a lone run.
    end = reached.step.end if reached.step and reached.at is None else reached.at
    chance = reached.step.hit_chance if reached.step else None
    margin = (margin_if_standing(timeline, race) if sweep.standing else race.margin) if race else None
    no_odds = [note.words for note in reached.step.notes if note.rule == "B8"] if reached.step and sweep.chance else []
    why = reached.why or " ".join(no_odds)
    return Cell(values, reached.status, end, margin, race.outcome if race else None, chance, why)


def cells(sweep: Sweep) -> Iterator[Cell]:
    return (cell(sweep, values) for values in product(*(axis.values for axis in sweep.axes)))


def _as_typed(value: Fraction) -> Any:
    return int(value) if value.denominator == 1 else plain(value)


def as_rows(sweep: Sweep, done: Sequence[Cell]) -> tuple[list[str], list[list[Any]]]:
    columns = ["status", "end", *["margin", "outcome"] * bool(sweep.against), *["hit_chance"] * sweep.chance]
    rows = [[*map(_as_typed, each.values), *(plain(getattr(each, name)) for name in columns)] for each in done]
    return [*(axis.name for axis in sweep.axes), *columns], rows


def answer(sweep: Sweep, done: Sequence[Cell], quantity: str) -> str:
    """One sentence on the spread of `quantity`: end, margin or hit_chance."""
    values = [value for each in done if (value := each.figure(quantity)) is not None]
    label = sweep.measure.label
    if values:
        low, high, unit = min(values), max(values), "%" if quantity == "hit_chance" else " s"
        span = f"{number(low)}{unit}" if low == high else f"{number(low)} to {number(high)}{unit}"
        phrases = {
            "end": f"comes at {span}",
            "margin": f"has a margin of {span}",
            "hit_chance": f"has a chance of {span}",
        }
        parts = [f"{label} {phrases[quantity]}"]
    else:
        parts = [f"there is no figure for {label}"]
    if sweep.against:
        for outcome, times in Counter(each.outcome for each in done if each.outcome).most_common():
            words = verdict((sweep.measure, sweep.against), outcome)
            parts.append(f"{words if outcome in ('first', 'second') else words.lower()} in {times:,}")
    if failed := [each for each in done if each.status == FAILED]:
        parts.append(f"{len(failed):,} failed ({failed[0].why.partition('. ')[0]})")
    runs = (
        f"{len(done):,} run{'s' * (len(done) != 1)}"
        if len(done) == sweep.size
        else f"the {len(done):,} of {sweep.size:,} runs made"
    )
    return f"Over {runs}, {'; '.join(parts)}."
