"""The changes of one number that give a race another result."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import groupby
from math import ceil, floor
from typing import NamedTuple

from ..edits.numbers import VALUE, Number, numbers
from ..rules.scenario import Scenario
from ..rules.simulate import simulate
from ..rules.words import listing, number
from .races import Point, run_race, verdict
from .sweeps import Axis, Sweep, cells

MAX_SCANNED = 600


class Stretch(NamedTuple):
    """Neighbouring values that all give one outcome."""

    low: Fraction
    high: Fraction
    outcome: str | None  # None where the scenario cannot be played


class BreakEven(NamedTuple):
    number: Number
    stretches: list[Stretch]
    nearest: Fraction | None  # the closest value that flips the race
    outcome: str | None  # what it flips to

    @property
    def effort(self) -> Fraction:
        """The change as a share of the number, so that feet can be ranked beside Actions."""
        return abs((self.nearest or 0) - self.number.value) / max(self.number.value, Fraction(1))


def scanned_values(each: Number) -> list[Fraction]:
    """Whole steps either way from its present value."""
    down = min(floor((each.value - each.low) / each.step), MAX_SCANNED // 2)
    up = min(ceil((each.high - each.value) / each.step), MAX_SCANNED // 2)
    return [each.value + each.step * offset for offset in range(-down, up + 1)]


def flips(now: str, outcome: str | None) -> bool:
    """A flip hands the race to someone who does not have it. A tie on the way is no flip."""
    return outcome in ("first", "second") and outcome != now


def _summed_up(each: Number, outcomes: list[tuple[Fraction, str | None]], now: str) -> BreakEven:
    groups = ([*group] for _, group in groupby(outcomes, lambda pair: pair[1]))
    stretches = [Stretch(group[0][0], group[-1][0], group[0][1]) for group in groups]
    flipping = [pair for pair in outcomes if flips(now, pair[1])]
    nearest, outcome = min(flipping, key=lambda pair: abs(pair[0] - each.value), default=(None, None))
    return BreakEven(each, stretches, nearest, outcome)


def candidates(scenario: Scenario) -> list[Number]:
    """Table costs are left out: each step's own cost is there already."""
    return [each for each in numbers(scenario) if each.matters and each.kind != "table"]


def scanning(scenario: Scenario, points: tuple[Point, Point]) -> Iterator[BreakEven | None]:
    """One item for each run, so that a caller can show progress: None until a number's last.

    Every value is tried, since more of a number can win, then lose, then win again.
    """
    now = run_race(simulate(scenario), *points).outcome
    for each in candidates(scenario):
        values = scanned_values(each)
        outcomes = []
        for result in cells(Sweep(scenario, [Axis(each.name, each, values)], *points)):
            outcomes.append((result.values[0], result.outcome))
            yield _summed_up(each, outcomes, now) if len(outcomes) == len(values) else None


def ranked(scans: Iterable[BreakEven | None]) -> list[BreakEven]:
    """An emptied weapon flips any gunfight and tells nobody anything, so it comes last."""
    flipping = (each for each in scans if each and each.nearest is not None)
    return sorted(flipping, key=lambda each: (each.number.kind == "loaded", each.effort))


def ranges(found: BreakEven, outcome: str | None) -> str:
    each = found.number
    spans = [
        each.written(s.high) if s.low == s.high else f"{number(s.low)} to {each.written(s.high)}"
        for s in found.stretches
        if s.outcome == outcome
    ]
    return listing(spans, "or")


def _condition(found: BreakEven) -> str:
    each, value = found.number, found.nearest or Fraction(0)
    now = f"(now {number(each.value)})"
    change = f"{each.written(value)} {now}"
    if each.phrase:
        return f"{each.phrase.replace(VALUE, each.written(value))} {now}"
    if each.kind == "actions":
        return f"{each.who} has {change}"
    label = each.label if each.label.split()[0] in ("Athletics", "Running") else each.label[0].lower() + each.label[1:]
    return f"{f'{each.who}’s' if each.who else 'the'} {label} is {change}"


def answer(points: tuple[Point, Point], best: list[BreakEven]) -> str:
    if not best:
        return "No change of one number, within the ranges tried, flips this race."
    # From a tie it can go either way, and each way gets its easiest change.
    sides = {each.outcome or "": [other for other in best if other.outcome == each.outcome] for each in best}
    most = 2 if len(sides) == 1 else 1
    ways = (
        f"{verdict(points, side)} if {', or if '.join(map(_condition, alike[:most]))}" for side, alike in sides.items()
    )
    return f"{'; '.join(ways)}."
