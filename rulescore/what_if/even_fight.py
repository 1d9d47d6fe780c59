"""How many of one side make an even fight?"""

from collections.abc import Iterator
from typing import NamedTuple, Self

from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import Scenario
from rulescore.core.numbers.sides import least_size, set_size
from rulescore.core.rules.outcomes import Outcomes, estimates
from rulescore.what_if.survival import how_often

ERRORS = (0.15, 0.07, 0.03)  # that sampling may leave in each pass: the first takes some 40 fights to a size
MOST = 40


class Balance(NamedTuple):
    """To come off better is to end with a greater share still up than the rest have."""

    better: float  # the chance that the side comes off better
    worse: float
    outcomes: Outcomes

    @property
    def lead(self) -> float:
        return self.better - self.worse

    @property
    def too_close_to_call(self) -> bool:
        return abs(self.lead) <= 2 * self.outcomes.error


def balance(outcomes: Outcomes, side: str) -> Balance:
    members = set(outcomes.sides[side].members)
    others = len(outcomes.up) - len(members)
    better = worse = 0.0
    for down, chance in outcomes.endings.items():
        lost = len(members & down)
        own_share, other_share = lost * others, (len(down) - lost) * len(members)
        if own_share < other_share:
            better += chance
        elif own_share > other_share:
            worse += chance
    return Balance(better, worse, outcomes)


class Scales:
    """Weighs one side against everyone else, at each size that is asked for."""

    def __init__(self, scenario: Scenario, side: str) -> None:
        self.scenario, self.side = scenario, side
        self.size = len(scenario.sides[side])
        others = len(scenario.names) - self.size
        if not others:
            raise Mistake(f"everyone is on one side, {side}", "Give their opponents another.")
        self.least = least_size(scenario, side)
        self.most = max(self.size, min(MOST, max(5 * others, 2 * self.size, 8)))
        self.weighed: dict[int, Balance] = {}
        self.even: int | None = None

    def run(self, size: int) -> Iterator[Self]:
        """In short slices, and roughly at first: this size, then the search."""
        for error in ERRORS:
            yield from self._weigh(size, error)
            yield from self._search(error)

    def _search(self, error: float) -> Iterator[Self]:
        """By halving, which takes it that more of a side is no weaker."""
        low, high = self.least, self.most
        while high - low > 1:
            middle = next((each for each in self.weighed if low < each < high), (low + high) // 2)
            if middle not in self.weighed or self.weighed[middle].too_close_to_call:
                yield from self._weigh(middle, error)
            low, high = (middle, high) if self.weighed[middle].lead < 0 else (low, middle)
        # A rough figure beside the answer could look more even than it does.
        for size in range(max(self.least, low - 1), min(self.most, high + 1) + 1):
            yield from self._weigh(size, error)
        # Where nothing tells the two apart, it is the one nearer to turning the scales.
        nearer_first = (high, low) if self.weighed[high].lead < 0 else (low, high)
        self.even = min(nearer_first, key=lambda each: abs(self.weighed[each].lead))
        yield self

    def _weigh(self, size: int, error: float) -> Iterator[Self]:
        if size not in self.weighed or self.weighed[size].outcomes.error > error:
            for outcomes in estimates(set_size(self.scenario, self.side, size), error=error):
                if outcomes.finished:
                    self.weighed[size] = balance(outcomes, self.side)
                yield self

    def words(self, size: int) -> str:
        found = self.weighed[size]
        return f"{self.side} come off better {how_often(found.better)} of the time, and worse {how_often(found.worse)}"

    def answer(self) -> str:
        if self.even is None:
            return "Looking for the even fight…"
        found, words = self.weighed[self.even], self.words(self.even)
        if self.even == self.most and found.lead < 0 and not found.too_close_to_call:
            return f"Even {self.most} are too few: {words}."
        if self.even == self.least and found.lead > 0 and not found.too_close_to_call:
            return f"Even {'one is' if self.least == 1 else f'the {self.least} in the fight are'} too many: {words}."
        about = "about " if found.outcomes.error > ERRORS[-1] else ""
        return f"The fight is most even with {about}{self.even}: {words}."
