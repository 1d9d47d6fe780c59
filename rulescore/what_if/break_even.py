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
from rulescore.core.rules.simulate import simulate, timeline_of
from rulescore.what_if.influence import Influence, cut_down
from rulescore.what_if.races import WINS, Points, Winner, common_verdicts, run_race

MOST_STEPS = 300  # increments tried above a number's present value, and as many below
# These change the odds of a shot, but not when anything happens.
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
    """A number that, with another value, gives the race a new winner. Reaching only a tie does not count."""

    number: Number
    nearest: Tried  # the smallest change that does it
    trials: list[Tried]

    @property
    def effort(self) -> Fraction:
        """The change as a share of the number, so that feet can be ranked beside Actions."""
        return abs(self.nearest.value - self.number.value) / max(self.number.value, Fraction(1))

    @property
    def stretches(self) -> list[Stretch]:
        stretches = []
        for winner, group in groupby(self.trials, lambda trial: trial.winner):
            values = [trial.value for trial in group]
            stretches.append(Stretch(values[0], values[-1], winner))
        return stretches


def scanned_values(varied: Number) -> list[Fraction]:
    """The values to try, lowest first: whole steps either way from its present one."""
    down = min(floor((varied.value - varied.low) / varied.step), MOST_STEPS)
    up = min(ceil((varied.high - varied.value) / varied.step), MOST_STEPS)
    return [varied.value + varied.step * offset for offset in range(-down, up + 1)]


class Search:
    """Tries every value of every number that bears on the race.

    Bisection would not do: as a number grows, the winner can change and then change back.
    """

    def __init__(self, scenario: Scenario, points: Points) -> None:
        timeline = timeline_of(scenario)
        self.race = run_race(timeline, *points)
        # A side's numbers are left out because each member's own are tried.
        varied = [
            candidate
            for candidate in numbers(scenario)
            if candidate.matters and not candidate.side and candidate.kind not in LEFT_OUT
        ]
        racers = [point.who for point in points]
        self.numbers = sorted(varied, key=lambda candidate: candidate.who not in racers)  # the racers' own first
        self.tried = 0  # how many of `numbers` have been searched
        self.flips: list[Flip] = []  # the smallest change first
        self._points = points
        # For speed, only the part of the fight that can affect the race is run, and only its numbers are tried.
        self._smaller = cut_down(timeline, points)
        influence = Influence(timeline, points)
        # A label is compared too, since an event that is left out keeps its place and so its number's name.
        in_it = {(each.name, each.label) for each in numbers(self._smaller) if influence.can_change(each)}
        self.worth_trying = {each.name for each in varied if (each.name, each.label) in in_it}

    @property
    def verdicts(self) -> dict[Winner, str]:
        """The words for each winner."""
        results = ((trial.winner, trial.verdict) for flip in self.flips for trial in flip.trials)
        return common_verdicts(self._points, results)

    def run(self) -> Iterator[Self]:
        """Searches, and yields after each run of the fight so that the caller can pause."""
        yield self
        for varied in self.numbers:
            trials = []
            if varied.name in self.worth_trying:
                for value in scanned_values(varied):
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
            # Unloading a weapon flips any gunfight, which is no news, so it is listed last.
            self.flips.sort(key=lambda flip: (flip.number.kind is NumberKind.LOADED, flip.effort))

    def _try(self, varied: Number, value: Fraction) -> Tried:
        try:
            race = run_race(simulate(varied.put(self._smaller, value), until=self._points), *self._points)
        except ScenarioError:
            return Tried(value, None)
        # The smaller fight may leave out other shooters, so whether it is a duel is taken from the whole fight.
        return Tried(value, race.winner, race._replace(duel=self.race.duel).verdict)


def search(scenario: Scenario, points: Points) -> Search:
    """A search that has been run to its end."""
    *_, finished = Search(scenario, points).run()
    return finished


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
    for same_winner in by_winner.values():
        verdict = same_winner[0].nearest.verdict
        conditions = [_condition(flip) for flip in same_winner if flip.nearest.verdict == verdict]
        ways.append(f"{verdict} if {', or if '.join(conditions[:most])}")
    return f"{'; '.join(ways)}."


def answer(progress: Search) -> str:
    if progress.tried < len(progress.numbers):
        unfinished = f"Unfinished: {progress.tried} of {count(len(progress.numbers), 'number')} tried."
        if progress.flips:
            return f"{unfinished} So far: {_ways(progress.flips)}"
        return f"{unfinished} The rest may yet flip this race."
    if progress.flips:
        return _ways(progress.flips)
    return "No change of one number, within the ranges tried, flips this race."
