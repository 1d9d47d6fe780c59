"""One run of the scenario for every value of one or two numbers."""

import re
from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any, NamedTuple, TypeVar

from rulescore.core.model.problems import Mistake, Problem, ScenarioError
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.words import exact, plain
from rulescore.core.notation import quantities
from rulescore.core.numbers.catalogue import find_number
from rulescore.core.numbers.number import Number, NumberKind
from rulescore.core.rules.outcomes import ERROR, Outcomes, estimates
from rulescore.core.rules.results.timeline import Status
from rulescore.core.rules.simulate import simulate
from rulescore.what_if.aiming import shot_at
from rulescore.what_if.moments import Point, find_point, reach, same_step
from rulescore.what_if.races import Winner, margin_if_standing, run_race
from rulescore.what_if.survival_measures import SurvivalMeasure, find_stake

T = TypeVar("T")
MAX_CELLS = 100_000
# Copies are made once their models have their values, and a gap is measured between those who are then there.
SET_LAST = {NumberKind.COUNT: 1, NumberKind.GAP: 2}


class Quantity(Enum):
    """What a sweep's chart and sentence are about."""

    WINNER = "lead (s)"
    TIME = "time (s)"
    MARGIN = "margin (s)"
    HIT_CHANCE = "chance to hit (%)"
    STANDING = "chance (%)"


class Axis(NamedTuple):
    name: str  # as given
    number: Number
    values: Sequence[Fraction]


class Sweep(NamedTuple):
    scenario: Scenario
    axes: Sequence[Axis]
    measure: Point | SurvivalMeasure
    against: Point | None = None
    chance: bool = False
    past_a_fall: bool = False  # whether a margin runs on past the loser's going down
    error: float = ERROR  # the most that sampling may leave in a stake's chance

    @property
    def size(self) -> int:
        return prod(len(axis.values) for axis in self.axes)


class Cell(NamedTuple):
    values: tuple[Fraction, ...]
    failed: bool = False  # the scenario cannot be played with these values
    why: str = ""  # it failed, or lacks a figure
    status: Status | None = None
    end: Fraction | None = None  # of the measured step, as a lone run gives it
    at: Fraction | None = None  # when the measured moment comes
    margin: Fraction | None = None
    winner: Winner | None = None
    verdict: str = ""
    hit_chance: float | None = None
    chance: float | None = None  # of the stake, from 0 to 1
    outcomes: Outcomes | None = None

    def figure(self, quantity: Quantity) -> float | None:
        value = {
            Quantity.WINNER: self.margin and abs(self.margin),
            Quantity.TIME: self.at,
            Quantity.MARGIN: self.margin,
            Quantity.HIT_CHANCE: self.hit_chance,
            Quantity.STANDING: self.chance and round(100 * self.chance),
        }[quantity]
        return None if value is None else float(value)


def _within_limit(size: int) -> None:
    if size > MAX_CELLS:
        raise Mistake(f"{size:,} cells is past the limit of {MAX_CELLS:,}", "Narrow a range, or take bigger steps.")


def spread(low: Fraction, high: Fraction, step: Fraction) -> list[Fraction]:
    if step <= 0 or high < low:
        why = f"the range from {exact(low)} to {exact(high)}, in steps of {exact(step)}, is empty"
        raise Mistake(why, "Put the smaller number first, with a step above zero.")
    size = (high - low) // step + 1
    _within_limit(size)
    return [low + step * place for place in range(size)]


def read_range(text: str) -> list[Fraction]:
    """`1..12`, `0..3 step 0.5` or `2, 4, 8`."""
    if match := re.fullmatch(r"(?i)(.+?)(?:\.\.|\bto\b)(.+?)(?:(?:step|by|:)(.+))?", text.strip()):
        low, high, step = map(quantities.number, (match[1], match[2], match[3] or "1"))
        return spread(low, high, step)
    if not text.strip():
        raise Mistake("the range is empty", 'Write it after the name: "Crowe actions=1..12".')
    return list(dict.fromkeys(quantities.number(part) for part in text.split(",")))


def in_its_unit(number: Number, values: list[Fraction]) -> list[Fraction]:
    """A file may give a chance as 0.6, which here would be less than 1%."""
    if number.unit == "%" and max(values) <= 1 and any(0 < value < 1 for value in values):
        raise Mistake(f"{number.name} is in percent", "Write 60, not 0.6.")
    return values


def checked(sweep: Sweep) -> Sweep:
    if not 1 <= len(sweep.axes) <= 2 or len({axis.number.name for axis in sweep.axes}) < len(sweep.axes):
        raise Mistake("a sweep varies one number, or two different ones", "Choose again.")
    _within_limit(sweep.size)
    if isinstance(sweep.measure, SurvivalMeasure):
        if sweep.against or sweep.chance:
            why = f'"{sweep.measure.name}" is a chance, not a moment or a shot'
            raise Mistake(why, "Leave out what it is set against, and the chance to hit.")
    elif sweep.chance:
        shot_at(simulate(sweep.scenario), sweep.measure)
    return sweep


def plan_sweep(
    scenario: Scenario, vary: Sequence[str], measure: str, against: str | None = None, chance: bool = False
) -> Sweep:
    """From text such as "Crowe actions=1..12". Every problem is listed at once."""
    problems: list[Problem] = []

    def read(role: str, text: str, reader: Callable[[Scenario, str], T]) -> T | None:
        try:
            return reader(scenario, text)
        except Mistake as mistake:
            problems.append(mistake.at(f'{role} "{text}"'))
            return None

    axes = [axis for text in vary if (axis := read("vary", text, _read_axis))]
    measured = read("measure", measure, _read_measure)
    rival = None if against is None else read("against", against, find_point)
    if problems or measured is None:
        raise ScenarioError(problems)
    return checked(Sweep(scenario, axes, measure=measured, against=rival, chance=chance))


def _read_axis(scenario: Scenario, text: str) -> Axis:
    name, values = text.rsplit("=", 1) if "=" in text else (text, "")
    number = find_number(scenario, name.strip())
    return Axis(name.strip(), number, in_its_unit(number, read_range(values)))


def _read_measure(scenario: Scenario, text: str) -> Point | SurvivalMeasure:
    """A mark may be called "Bridge left standing", so a moment comes first."""
    try:
        return find_point(scenario, text)
    except Mistake:
        if stake := find_stake(scenario, text):
            return stake
        raise


def scenario_at(sweep: Sweep, values: Sequence[Fraction]) -> Scenario:
    scenario = sweep.scenario
    settings = zip(sweep.axes, values, strict=True)
    for axis, value in sorted(settings, key=lambda setting: SET_LAST.get(setting[0].number.kind, 0)):
        scenario = axis.number.put(scenario, value)
    return scenario


def point_in(varied: Scenario, sweep: Sweep, point: Point) -> Point:
    """Orders to fire at a side's copies move the steps after them."""
    if point.who in varied.names and len(varied.names) > len(sweep.scenario.names):
        return point._replace(step=same_step(point.who, point.step, sweep.scenario, varied) or point.step)
    return point


def _timed(sweep: Sweep, point: Point, values: tuple[Fraction, ...]) -> Cell:
    timeline = simulate(scenario_at(sweep, values))
    point = point_in(timeline.scenario, sweep, point)
    reached = reach(timeline, point)
    found = Cell(values, why=reached.why, status=reached.status, end=reached.at, at=reached.at)
    if (step := reached.step) and not point.delay and point.shot in (None, 1):
        found = found._replace(status=step.status, end=step.end)
    if step and step.shots and sweep.chance and reached.at is not None:
        fired = reached.fired or step.shots[-1]
        found = found._replace(hit_chance=fired.odds.chance if fired.odds else None)
    if sweep.against:
        race = run_race(timeline, point, point_in(timeline.scenario, sweep, sweep.against))
        margin = margin_if_standing(race) if sweep.past_a_fall else race.margin
        found = found._replace(margin=margin, winner=race.winner, verdict=race.verdict)
    return found


def _work(sweep: Sweep) -> Iterator[Cell | None]:
    """None is a pause within a cell."""
    for values in product(*(axis.values for axis in sweep.axes)):
        try:
            if isinstance(sweep.measure, Point):
                yield _timed(sweep, sweep.measure, values)
                continue
            for found in estimates(scenario_at(sweep, values), error=sweep.error):
                yield Cell(values, chance=sweep.measure.chance(found), outcomes=found) if found.finished else None
        except ScenarioError as error:
            yield Cell(values, failed=True, why=str(error.problems[0]))


def cells(sweep: Sweep) -> Iterator[Cell]:
    return filter(None, _work(sweep))


def in_slices(sweep: Sweep) -> Iterator[list[Cell]]:
    """Yields the cells so far, after each short piece of work."""
    done = []
    for cell in _work(sweep):
        if cell:
            done.append(cell)
        yield done


def as_rows(sweep: Sweep, done: Sequence[Cell]) -> tuple[list[str], list[list[Any]]]:
    columns = ["status", "chance", "error"] if isinstance(sweep.measure, SurvivalMeasure) else ["status", "end"]
    if sweep.against:
        columns += ["margin", "outcome"]
    if sweep.chance:
        columns.append("hit_chance")
    rows = []
    for each in done:
        figures = {
            "status": "error" if each.failed else str(each.outcomes.method if each.outcomes else each.status),
            "chance": each.chance and round(each.chance, 6),
            "error": each.outcomes and round(each.outcomes.error, 6),
            "end": plain(each.end),
            "margin": plain(each.margin),
            "outcome": each.winner and str(each.winner),
            "hit_chance": each.hit_chance,
        }
        values = [int(value) if value.denominator == 1 else plain(value) for value in each.values]
        rows.append(values + [figures[column] for column in columns])
    return [axis.name for axis in sweep.axes] + columns, rows
