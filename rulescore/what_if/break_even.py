"""The changes of one number that give a race another result."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import groupby
from math import ceil, floor
from typing import NamedTuple, Self

from rulescore.core.model.problems import ScenarioError
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.words import count, listing, number, uncapitalised
from rulescore.core.numbers.catalogue import numbers
from rulescore.core.numbers.number import VALUE, Number, NumberKind
from rulescore.core.rules.simulate import simulate
from rulescore.what_if.influence import Influence
from rulescore.what_if.races import WINS, Points, Winner, common_verdicts, run_race

MOST_STEPS = 300  # either way from a number's present value
ONLY_ODDS = (NumberKind.RANGE, NumberKind.CHANCE, NumberKind.FALLS, NumberKind.TO_HIT)
# The action table's costs are left out because each step's own cost is tried.
LEFT_OUT = (NumberKind.TABLE, NumberKind.CUE, *ONLY_ODDS)


class Tried(NamedTuple):
    """How the race goes with one value of a number."""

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
    nearest: Tried  # the smallest change that does it
    trials: list[Tried]

    @property
    def effort(self) -> Fraction:
        """The change as a share of the number, so that feet can be ranked beside Actions."""
        return abs(self.nearest.value - self.number.value) / max(self.number.value, Fraction(1))

    @property
    def stretches(self) -> list[Stretch]:
        found = []
        for winner, group in groupby(self.trials, lambda trial: trial.winner):
            values = [trial.value for trial in group]
            found.append(Stretch(values[0], values[-1], winner))
        return found


def scanned_values(varied: Number) -> list[Fraction]:
    """The values to try, lowest first: whole steps either way from its present one."""
    down = min(floor((varied.value - varied.low) / varied.step), MOST_STEPS)
    up = min(ceil((varied.high - varied.value) / varied.step), MOST_STEPS)
    return [varied.value + varied.step * offset for offset in range(-down, up + 1)]


class Search:
    """Tries every value of every number that bears on the race, since more can win, then lose, then win again."""

    def __init__(self, scenario: Scenario, points: Points) -> None:
        self.race = run_race(simulate(scenario), *points)
        # A side's numbers are left out because each member's own are tried.
        varied = [each for each in numbers(scenario) if each.matters and not each.side and each.kind not in LEFT_OUT]
        racers = [point.who for point in points]
        self.numbers = sorted(varied, key=lambda each: each.who not in racers)  # the racers' own first
        self.tried = 0  # how many of the numbers
        self.flips: list[Flip] = []  # the smallest change first
        self._scenario = scenario
        self._points = points
        self._influence = Influence(scenario, points)

    @property
    def verdicts(self) -> dict[Winner, str]:
        """The words for each winner."""
        results = ((trial.winner, trial.verdict) for flip in self.flips for trial in flip.trials)
        return common_verdicts(self._points, results)

    def run(self) -> Iterator[Self]:
        """Searches, and yields after each run of the fight so that the caller can pause."""
        yield self
        for varied in self.numbers:
            values = scanned_values(varied)
            trials = []
            if self._bears_on_race(varied, values[0]) or self._bears_on_race(varied, values[-1]):
                for value in values:
                    trials.append(self._try(varied, value))
                    yield self
            self._keep_if_flipped(varied, trials)
            self.tried += 1
            yield self

    def _keep_if_flipped(self, varied: Number, trials: list[Tried]) -> None:
        flipped = [trial for trial in trials if trial.winner in WINS and trial.winner is not self.race.winner]
        if flipped:
            nearest = min(flipped, key=lambda trial: abs(trial.value - varied.value))
            self.flips.append(Flip(varied, nearest, trials))
            # An emptied weapon flips any gunfight and tells nobody anything, so it goes last.
            self.flips.sort(key=lambda flip: (flip.number.kind is NumberKind.LOADED, flip.effort))

    def _bears_on_race(self, varied: Number, value: Fraction) -> bool:
        """Whether this value changes anything in the part of the fight that can change the race."""
        try:
            return self._influence.within(varied.put(self._scenario, value)) != self._influence.within(self._scenario)
        except ScenarioError:
            return True

    def _try(self, varied: Number, value: Fraction) -> Tried:
        try:
            smaller = self._influence.within(varied.put(self._scenario, value))
            race = run_race(simulate(smaller), *self._points)
        except ScenarioError:
            return Tried(value, None)
        # The smaller fight may have lost its other shooters, and look like a duel.
        return Tried(value, race.winner, race._replace(duel=self.race.duel).verdict)


def search(scenario: Scenario, points: Points) -> Search:
    """A search that has been run to its end."""
    *_, found = Search(scenario, points).run()
    return found


def ranges(flip: Flip, winner: Winner | None) -> str:
    """The values that give the race to this winner, such as "1 to 3 ft or 9 ft"."""
    spans = []
    for stretch in flip.stretches:
        if stretch.winner is winner:
            span = flip.number.written(stretch.high)
            if stretch.low != stretch.high:
                span = f"{number(stretch.low)} to {span}"
            spans.append(span)
    return listing(spans, "or")


def _condition(flip: Flip) -> str:
    """The smallest change, in words that can follow "if"."""
    varied = flip.number
    value = varied.written(flip.nearest.value)
    if varied.phrase:
        words = varied.phrase.replace(VALUE, value)
    elif varied.kind is NumberKind.ACTIONS:
        words = f"{varied.who} has {value}"
    else:
        whose = f"{varied.who}’s" if varied.who else "the"
        words = f"{whose} {uncapitalised(varied.label)} is {value}"
    return f"{words} (now {number(varied.value)})"


def _ways(flips: Sequence[Flip]) -> str:
    """A sentence on the two easiest changes. From a tie it can go either way, and each way gets one."""
    by_winner: dict[Winner | None, list[Flip]] = {}
    for flip in flips:
        by_winner.setdefault(flip.nearest.winner, []).append(flip)
    most = 2 if len(by_winner) == 1 else 1
    ways = []
    for alike in by_winner.values():
        verdict = alike[0].nearest.verdict
        conditions = [_condition(flip) for flip in alike if flip.nearest.verdict == verdict]
        ways.append(f"{verdict} if {', or if '.join(conditions[:most])}")
    return f"{'; '.join(ways)}."


def answer(found: Search) -> str:
    if found.tried < len(found.numbers):
        unfinished = f"Unfinished: {found.tried} of {count(len(found.numbers), 'number')} tried."
        if found.flips:
            return f"{unfinished} So far: {_ways(found.flips)}"
        return f"{unfinished} The rest may yet flip this race."
    if found.flips:
        return _ways(found.flips)
    return "No change of one number, within the ranges tried, flips this race."
