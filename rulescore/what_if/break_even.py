"""The changes of one number that give a race another result."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import groupby
from math import ceil, floor
from typing import NamedTuple, Self

from rulescore.core.model.problems import ScenarioError
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.words import count, listing, number
from rulescore.core.numbers.catalogue import numbers
from rulescore.core.numbers.number import VALUE, Number, NumberKind
from rulescore.core.rules.simulate import simulate
from rulescore.what_if.influence import Influence
from rulescore.what_if.races import WINS, Points, Winner, common_verdicts, run_race

MAX_SCANNED = 600
ONLY_ODDS = (NumberKind.RANGE, NumberKind.CHANCE, NumberKind.FALLS, NumberKind.TO_HIT)
LEFT_OUT = (NumberKind.TABLE, NumberKind.CUE, *ONLY_ODDS)


class Tried(NamedTuple):
    value: Fraction
    winner: Winner | None  # None where the scenario cannot be played
    verdict: str = ""


class Stretch(NamedTuple):
    """Neighbouring values that all have one winner."""

    low: Fraction
    high: Fraction
    winner: Winner | None


class Flip(NamedTuple):
    """A number that can hand the race to someone who does not have it. A tie on the way is no flip."""

    number: Number
    nearest: Tried
    trials: list[Tried]

    @property
    def effort(self) -> Fraction:
        """The change as a share of the number, so that feet can be ranked beside Actions."""
        return abs(self.nearest.value - self.number.value) / max(self.number.value, Fraction(1))

    @property
    def stretches(self) -> list[Stretch]:
        groups = (list(group) for _, group in groupby(self.trials, lambda trial: trial.winner))
        return [Stretch(group[0].value, group[-1].value, group[0].winner) for group in groups]


def scanned_values(each: Number) -> list[Fraction]:
    """Whole steps either way from its present value."""
    down = min(floor((each.value - each.low) / each.step), MAX_SCANNED // 2)
    up = min(ceil((each.high - each.value) / each.step), MAX_SCANNED // 2)
    return [each.value + each.step * offset for offset in range(-down, up + 1)]


class Search:
    """Tries every value of every number that bears on the race, since more can win, then lose, then win again."""

    def __init__(self, scenario: Scenario, points: Points) -> None:
        self.race = run_race(simulate(scenario), *points)
        self.points = points
        # Each step's own cost stands for the action table's, and each one's numbers for their side's.
        varied = [each for each in numbers(scenario) if each.matters and not each.side and each.kind not in LEFT_OUT]
        racers = [point.who for point in points]
        self.numbers = sorted(varied, key=lambda each: each.who not in racers)  # the likeliest first
        self.tried = 0  # how many of the numbers
        self._scenario = scenario
        self._narrow = Influence(scenario, points).within
        self._flips: list[Flip] = []

    @property
    def flips(self) -> list[Flip]:
        """The smallest change first. An emptied weapon flips any gunfight and tells nobody anything, so it is last."""
        return sorted(self._flips, key=lambda flip: (flip.number.kind is NumberKind.LOADED, flip.effort))

    @property
    def verdicts(self) -> dict[Winner, str]:
        said = ((trial.winner, trial.verdict) for flip in self._flips for trial in flip.trials)
        return common_verdicts(self.points, said)

    def run(self) -> Iterator[Self]:
        """Yields after each run, so that the caller can pause."""
        yield self
        unchanged = self._narrow(self._scenario)
        for each in self.numbers:
            values = scanned_values(each)
            trials = []
            if any(self._changed(each, value) != unchanged for value in (values[0], values[-1])):
                for value in values:
                    trials.append(self._try(each, value))
                    yield self
            if flipped := [trial for trial in trials if trial.winner in WINS and trial.winner is not self.race.winner]:
                nearest = min(flipped, key=lambda trial: abs(trial.value - each.value))
                self._flips.append(Flip(each, nearest, trials))
            self.tried += 1
            yield self

    def _changed(self, each: Number, value: Fraction) -> Scenario | None:
        try:
            return self._narrow(each.put(self._scenario, value))
        except ScenarioError:
            return None

    def _try(self, each: Number, value: Fraction) -> Tried:
        try:
            race = run_race(simulate(self._narrow(each.put(self._scenario, value))), *self.points)
        except ScenarioError:
            return Tried(value, None)
        # The narrowed fight has lost its other shooters.
        return Tried(value, race.winner, race._replace(duel=self.race.duel).verdict)


def search(scenario: Scenario, points: Points) -> Search:
    """Run to its end."""
    *_, found = Search(scenario, points).run()
    return found


def ranges(flip: Flip, winner: Winner | None) -> str:
    spans = []
    for stretch in flip.stretches:
        if stretch.winner is winner:
            high = flip.number.written(stretch.high)
            spans.append(high if stretch.low == stretch.high else f"{number(stretch.low)} to {high}")
    return listing(spans, "or")


def _condition(flip: Flip) -> str:
    each = flip.number
    value, now = each.written(flip.nearest.value), f"(now {number(each.value)})"
    if each.phrase:
        return f"{each.phrase.replace(VALUE, value)} {now}"
    if each.kind is NumberKind.ACTIONS:
        return f"{each.who} has {value} {now}"
    whose = f"{each.who}’s" if each.who else "the"
    return f"{whose} {each.label[0].lower()}{each.label[1:]} is {value} {now}"


def _ways(flips: Sequence[Flip]) -> str:
    by_winner: dict[Winner | None, list[Flip]] = {}
    for flip in flips:
        by_winner.setdefault(flip.nearest.winner, []).append(flip)
    # From a tie it can go either way, and each way gets its easiest change.
    most = 2 if len(by_winner) == 1 else 1
    ways = []
    for alike in by_winner.values():
        verdict = alike[0].nearest.verdict
        conditions = [_condition(flip) for flip in alike if flip.nearest.verdict == verdict]
        ways.append(f"{verdict} if {', or if '.join(conditions[:most])}")
    return f"{'; '.join(ways)}."


def answer(found: Search) -> str:
    if found.tried < len(found.numbers):
        so_far = f"So far: {_ways(found.flips)}" if found.flips else "The rest may yet flip this race."
        return f"Unfinished: {found.tried} of {count(len(found.numbers), 'number')} tried. {so_far}"
    if found.flips:
        return _ways(found.flips)
    return "No change of one number, within the ranges tried, flips this race."
