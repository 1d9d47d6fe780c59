"""How many of one side make an even fight against its enemies?"""

from collections.abc import Collection, Iterator
from typing import NamedTuple, Self

from rulescore.core.model.scenario import Scenario
from rulescore.core.numbers.sides import least_size, set_size
from rulescore.core.rules.outcomes import Outcomes, estimates
from rulescore.core.rules.simulate import as_it_stands
from rulescore.what_if.survival import how_often

# The sampling error allowed in each pass of the search, roughest first. The first takes some 40 fights for each size.
ERRORS = (0.15, 0.07, 0.03)
LARGEST_SIDE = 40


def enemies_of(scenario: Scenario, side: str) -> set[str]:
    """Whom a side fights. Where the scenario does not say, it is whoever trades shots with them by name."""
    scenario = as_it_stands(scenario)
    members = scenario.sides[side]
    enemies = set(scenario.foes_of(members[0]))
    if enemies or scenario.enemies:
        return enemies
    for name in scenario.names:
        targets = {step.target for step in scenario.steps_of(name) if step.target}
        if name in members:
            enemies |= targets
        elif targets.intersection(members):
            enemies.add(name)
    return enemies.difference(members)


class Balance(NamedTuple):
    """How a side fares at one size. To come off better is to end with a greater share still up than its enemies."""

    better: float  # the chance that the side comes off better
    worse: float
    outcomes: Outcomes

    @property
    def lead(self) -> float:
        return self.better - self.worse

    @property
    def too_close_to_call(self) -> bool:
        # `lead` is the difference of two estimates, each of which may be out by `error`.
        return abs(self.lead) <= 2 * self.outcomes.error


def balance(outcomes: Outcomes, side: str, enemies: Collection[str]) -> Balance:
    """How often a side comes off better than those enemies, and how often worse."""
    members = outcomes.sides[side].members
    better = worse = 0.0
    for down, chance in outcomes.endings.items():
        own_losses = len(down.intersection(members)) / len(members)
        enemy_losses = len(down.intersection(enemies)) / len(enemies)
        if own_losses < enemy_losses:
            better += chance
        elif own_losses > enemy_losses:
            worse += chance
    return Balance(better, worse, outcomes)


class Scales:
    """A search for the size at which a side is most evenly matched with its enemies. It must have some.

    To "weigh" a size is to estimate the `Balance` of the fight with that many on the side.
    """

    def __init__(self, scenario: Scenario, side: str) -> None:
        self.scenario = scenario
        self.side = side
        self.enemies = enemies_of(scenario, side)
        world = as_it_stands(scenario)
        self.members = world.sides[side]
        self.enemies_are_named = bool(world.foes_of(self.members[0]))
        self.size = len(self.members)
        self.least = least_size(scenario, side)
        # The top of the search: a size at which the side should surely win.
        ample = max(5 * len(self.enemies), 2 * self.size, 8)
        self.most = max(self.size, min(ample, LARGEST_SIDE))
        self.weighed: dict[int, Balance] = {}  # by size
        self.even: int | None = None  # the most even size found so far

    def run(self, size: int) -> Iterator[Self]:
        """Weighs this size and then searches, roughly at first. It yields often, so that the caller can pause."""
        for error in ERRORS:
            yield from self._weigh(size, error)
            yield from self._search(error)

    def _search(self, error: float) -> Iterator[Self]:
        """Finds the even size by bisection, which assumes that a bigger side is never weaker."""
        low = self.least
        high = self.most
        while high - low > 1:
            already_weighed = (size for size in self.weighed if low < size < high)
            middle = next(already_weighed, (low + high) // 2)
            if middle not in self.weighed or self.weighed[middle].too_close_to_call:
                yield from self._weigh(middle, error)
            if self.weighed[middle].lead < 0:
                low = middle
            else:
                high = middle
        # The neighbours are weighed as closely, or a rough figure beside the answer could look more even than it.
        for size in range(low - 1, high + 2):
            if self.least <= size <= self.most:
                yield from self._weigh(size, error)
        # `min` takes the first of a tie. That is the smaller size, unless the side is behind even at the larger.
        sizes = [low, high]
        if self.weighed[high].lead < 0:
            sizes.reverse()
        self.even = min(sizes, key=lambda size: abs(self.weighed[size].lead))
        yield self

    def _weigh(self, size: int, error: float) -> Iterator[Self]:
        if size in self.weighed and self.weighed[size].outcomes.error <= error:
            return
        for outcomes in estimates(set_size(self.scenario, self.side, size), error=error):
            if outcomes.finished:
                self.weighed[size] = balance(outcomes, self.side, self.enemies)
            yield self

    def words(self, size: int) -> str:
        """How the side fares at a size that has been weighed."""
        result = self.weighed[size]
        better = how_often(result.better)
        return f"{self.side} come off better in {better} of fights, and worse in {how_often(result.worse)}"

    def answer(self) -> str:
        if self.even is None:
            return "Looking for the even fight…"
        result = self.weighed[self.even]
        words = self.words(self.even)
        if not result.too_close_to_call:
            if self.even == self.most and result.lead < 0:
                return f"Even {self.most} are too few: {words}."
            if self.even == self.least and result.lead > 0:
                fewest = "one is" if self.least == 1 else f"the {self.least} in the fight are"
                return f"Even {fewest} too many: {words}."
        about = "about " if result.outcomes.error > ERRORS[-1] else ""
        return f"The fight is most even with {about}{self.even}: {words}."
