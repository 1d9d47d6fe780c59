"""A sweep runs a scenario once for every value of one or two numbers, and measures one thing in each run."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from enum import Enum
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any, NamedTuple, TypeVar

from rulescore.core.model.problems import Mistake, Problem, ScenarioError
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Moment
from rulescore.core.model.words import exact, plain
from rulescore.core.notation import quantities
from rulescore.core.numbers.catalogue import find_number
from rulescore.core.numbers.number import Number, NumberKind
from rulescore.core.rules.outcomes import ERROR, Outcomes, estimates
from rulescore.core.rules.results.timeline import Status
from rulescore.core.rules.simulate import simulate, timeline_of
from rulescore.what_if.aiming import shot_at
from rulescore.what_if.moments import find_raced_moment, reach, same_step
from rulescore.what_if.races import Winner, margin_if_left_standing, run_race
from rulescore.what_if.survival_measures import SurvivalMeasure, find_measure

T = TypeVar("T")
MAX_CELLS = 100_000
# "1..12" or "1 to 12", with an optional increment: "step 2", "by 2" or ":2".
RANGE = re.compile(r"(?i)(?P<low>.+?)(?:\.\.|\bto\b)(?P<high>.+?)(?:(?:step|by|:)(?P<step>.+))?")
# The order in which numbers are set, where any other kind is 0. A count of copies comes after the figures that they
# copy, and a gap comes last, since it is measured between whoever is in the fight by then.
SET_LAST = {NumberKind.COUNT: 1, NumberKind.GAP: 2}


class Quantity(Enum):
    """What a sweep's chart and sentence are about. Each value is the label of the figure that is plotted."""

    WINNER = "lead (s)"
    TIME = "time (s)"
    MARGIN = "margin (s)"
    HIT_CHANCE = "chance to hit (%)"
    SURVIVAL = "chance (%)"


class Axis(NamedTuple):
    """A number to vary, and the values to give it."""

    name: str  # as the user wrote it
    number: Number
    values: Sequence[Fraction]


class Sweep(NamedTuple):
    """What to vary, and what to measure: when a moment comes, or a chance of being left standing."""

    scenario: Scenario
    axes: Sequence[Axis]
    measure: Moment | SurvivalMeasure
    against: Moment | None = None  # a moment that the measured one races
    chance: bool = False  # whether the measured shot's chance to hit is wanted
    past_a_fall: bool = False  # if the loser goes down first, whether to give the margin had they stayed up
    error: float = ERROR  # the sampling error allowed in a chance of being left standing

    @property
    def size(self) -> int:
        return prod(len(axis.values) for axis in self.axes)


class Cell(NamedTuple):
    """What was measured with one value of each number."""

    values: tuple[Fraction, ...]  # one for each axis
    failed: bool = False  # the scenario cannot be played with these values
    why: str = ""  # the reason that it failed, or has no figure
    status: Status | None = None
    end: Fraction | None = None  # when the measured step ends, as the results of a single run report it
    at: Fraction | None = None  # when the measured moment comes
    margin: Fraction | None = None  # seconds by which it beats the `against` moment
    winner: Winner | None = None
    verdict: str = ""
    hit_chance: float | None = None  # in percent
    chance: float | None = None  # of the survival measure, from 0 to 1
    outcomes: Outcomes | None = None

    def figure(self, quantity: Quantity) -> float | None:
        """The number to plot, if there is one."""
        figures = {Quantity.TIME: self.at, Quantity.MARGIN: self.margin, Quantity.HIT_CHANCE: self.hit_chance}
        if self.margin is not None:
            figures[Quantity.WINNER] = abs(self.margin)
        if self.chance is not None:
            figures[Quantity.SURVIVAL] = round(100 * self.chance)
        value = figures.get(quantity)
        return None if value is None else float(value)


def _within_limit(size: int) -> None:
    if size > MAX_CELLS:
        raise Mistake(f"{size:,} cells is past the limit of {MAX_CELLS:,}", "Narrow a range, or take bigger steps.")


def spread(low: Fraction, high: Fraction, step: Fraction) -> list[Fraction]:
    """Every value from `low` to `high`, in steps."""
    if step <= 0 or high < low:
        why = f"the range from {exact(low)} to {exact(high)}, in steps of {exact(step)}, is empty"
        raise Mistake(why, "Put the smaller number first, with a step above zero.")
    size = (high - low) // step + 1
    _within_limit(size)
    return [low + step * place for place in range(size)]


def read_range(text: str) -> list[Fraction]:
    """The values in `1..12`, `0..3 step 0.5` or `2, 4, 8`."""
    match = RANGE.fullmatch(text.strip())
    if match:
        low, high, step = map(quantities.number, match.groups(default="1"))
        return spread(low, high, step)
    if not text.strip():
        raise Mistake("the range is empty", 'Write it after the name: "Crowe actions=1..12".')
    return list(dict.fromkeys(quantities.number(part) for part in text.split(",")))


def in_its_unit(number: Number, values: list[Fraction]) -> list[Fraction]:
    """The same values. Raises Mistake if percentages look like fractions: here 0.6 would mean 0.6%, not 60%."""
    if number.unit == "%" and max(values) <= 1 and any(0 < value < 1 for value in values):
        raise Mistake(f"{number.name} is in percent", "Write 60, not 0.6.")
    return values


def checked(sweep: Sweep) -> Sweep:
    """The same sweep. Raises ScenarioError if it cannot be run."""
    names = [axis.number.name for axis in sweep.axes]
    if len(names) not in (1, 2) or len(set(names)) < len(names):
        raise Mistake("a sweep varies one number, or two different ones", "Choose again.")
    _within_limit(sweep.size)
    if isinstance(sweep.measure, SurvivalMeasure):
        if sweep.against or sweep.chance:
            why = f'"{sweep.measure.name}" is a chance, not a moment or a shot'
            raise Mistake(why, "Leave out what it is set against, and the chance to hit.")
    elif sweep.chance:
        shot_at(timeline_of(sweep.scenario), sweep.measure)
    return sweep


def plan_sweep(
    scenario: Scenario, vary: Sequence[str], measure: str, against: str | None = None, chance: bool = False
) -> Sweep:
    """A sweep read from text such as "Crowe actions=1..12". Every problem is listed at once."""
    problems: list[Problem] = []

    def read(role: str, text: str, reader: Callable[[Scenario, str], T]) -> T | None:
        try:
            return reader(scenario, text)
        except Mistake as mistake:
            problems.append(mistake.at(f'{role} "{text}"'))
            return None

    axes = [read("vary", text, _read_axis) for text in vary]
    measured = read("measure", measure, _read_measure)
    rival = None
    if against is not None:
        rival = read("against", against, find_raced_moment)
    if problems or measured is None:
        raise ScenarioError(problems)
    return checked(Sweep(scenario, list(filter(None, axes)), measure=measured, against=rival, chance=chance))


def _read_axis(scenario: Scenario, text: str) -> Axis:
    name, values = text, ""
    if "=" in text:
        name, values = text.rsplit("=", 1)
    number = find_number(scenario, name.strip())
    return Axis(name.strip(), number, in_its_unit(number, read_range(values)))


def _read_measure(scenario: Scenario, text: str) -> Moment | SurvivalMeasure:
    """A moment or else a survival measure, in that order, since a mark may be called "Bridge left standing"."""
    try:
        return find_raced_moment(scenario, text)
    except Mistake:
        if measure := find_measure(scenario, text):
            return measure
        raise


def scenario_at(sweep: Sweep, values: Sequence[Fraction]) -> Scenario:
    """The scenario with one value for each axis."""
    scenario = sweep.scenario
    settings = {axis.number: value for axis, value in zip(sweep.axes, values, strict=True)}
    for number in sorted(settings, key=lambda number: SET_LAST.get(number.kind, 0)):
        scenario = number.put(scenario, settings[number])
    return scenario


def point_in(varied: Scenario, sweep: Sweep, point: Moment) -> Moment:
    """The same point in a varied scenario.

    When a side grows, its enemies may be given more orders to fire, which changes the numbers of their steps.
    """

    def renumbered(each: Moment) -> Moment:
        if each.step and each.who in varied.names and len(varied.names) > len(sweep.scenario.names):
            return replace(each, step=same_step(each.who, each.step, sweep.scenario, varied) or each.step)
        return each

    return point.changed(renumbered)


def _timed_cell(sweep: Sweep, point: Moment, values: tuple[Fraction, ...]) -> Cell:
    """A cell of a sweep that measures a moment."""
    timeline = simulate(scenario_at(sweep, values))
    point = point_in(timeline.scenario, sweep, point)
    reached = reach(timeline, point)
    step = reached.step
    cell = Cell(values, why=reached.why, status=reached.status, end=reached.at, at=reached.at)
    names_whole_step = not point.seconds and point.shot in (None, 1)
    if step and names_whole_step:
        cell = cell._replace(status=step.status, end=step.end)
    if sweep.chance and step and timeline.to_come(step.shots) and reached.at is not None:
        fired = reached.fired or step.shots[-1]
        if fired.odds:
            cell = cell._replace(hit_chance=fired.odds.chance)
    if sweep.against:
        race = run_race(timeline, point, point_in(timeline.scenario, sweep, sweep.against))
        margin = margin_if_left_standing(race) if sweep.past_a_fall else race.margin
        cell = cell._replace(margin=margin, winner=race.winner, verdict=race.verdict)
    return cell


def _work(sweep: Sweep) -> Iterator[Cell | None]:
    """Each cell in turn. While one takes long it yields None, so that the caller can pause."""
    for values in product(*(axis.values for axis in sweep.axes)):
        try:
            if isinstance(sweep.measure, Moment):
                yield _timed_cell(sweep, sweep.measure, values)
                continue
            for outcomes in estimates(scenario_at(sweep, values), error=sweep.error):
                if outcomes.finished:
                    yield Cell(values, chance=sweep.measure.chance(outcomes), outcomes=outcomes)
                else:
                    yield None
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


def _figures(cell: Cell) -> dict[str, Any]:
    """What a cell has to put in a table, by column."""
    if cell.failed:
        return {"status": "error"}
    if cell.outcomes and cell.chance is not None:
        error = cell.outcomes.error
        return {"status": str(cell.outcomes.method), "chance": round(cell.chance, 6), "error": round(error, 6)}
    return {
        "status": str(cell.status),
        "end": plain(cell.end),
        "margin": plain(cell.margin),
        "outcome": str(cell.winner),
        "hit_chance": cell.hit_chance,
    }


def as_rows(sweep: Sweep, done: Sequence[Cell]) -> tuple[list[str], list[list[Any]]]:
    """A table's header, and its row for each cell."""
    columns = ["status", "end"]
    if isinstance(sweep.measure, SurvivalMeasure):
        columns = ["status", "chance", "error"]
    if sweep.against:
        columns += ["margin", "outcome"]
    if sweep.chance:
        columns.append("hit_chance")
    rows = []
    for cell in done:
        values = [int(value) if value.denominator == 1 else plain(value) for value in cell.values]
        rows.append([*values, *map(_figures(cell).get, columns)])
    return [axis.name for axis in sweep.axes] + columns, rows
