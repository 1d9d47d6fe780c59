"""Many runs of one fight, added up (S7)."""

from collections import defaultdict
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from math import sqrt
from typing import NamedTuple

from rulescore.core.model.rolls import Roll, ShotName
from rulescore.core.model.scenario import Scenario
from rulescore.core.rules.engine.chance import Trial, Trials
from rulescore.core.rules.facts import arriving
from rulescore.core.rules.results.lane import Out
from rulescore.core.rules.simulate import as_it_stands

ROUGH = 0.15  # the largest error at which an unfinished estimate is shown
Z_95 = 1.96  # standard deviations in half of a 95% interval


class Method(StrEnum):
    """Whether every way that the shots can fall was counted, or only a sample."""

    EXACT = "exact"
    SAMPLED = "sampled"


class SideOutcome(NamedTuple):
    """How many of one side are down at the end."""

    members: tuple[str, ...]
    losses: tuple[float, ...]  # the chance that none is down, that one is, and so on
    runs: int | None = None  # the size of the sample; None if the chances are exact

    @property
    def all_up(self) -> float:
        return self.losses[0]

    @property
    def none_up(self) -> float:
        return self.losses[-1]

    @property
    def mean_up(self) -> float:
        """How many of them are left standing, on average."""
        return sum((len(self.members) - lost) * chance for lost, chance in enumerate(self.losses))

    @property
    def mean_up_error(self) -> float:
        """Half the 95% interval of `mean_up`, which is less closely known than any one chance."""
        if self.runs is None:
            return 0
        # As in the Agresti-Coull interval, add four imaginary runs: two with nobody down and two with everyone down.
        # Otherwise a small sample in which every run ended alike would claim to have no error.
        counts = [(lost, chance * self.runs) for lost, chance in enumerate(self.losses)]
        counts += [(0, 2), (len(self.members), 2)]
        runs = self.runs + 4
        mean = sum(lost * count for lost, count in counts) / runs
        return Z_95 * sqrt(sum((lost - mean) ** 2 * count for lost, count in counts)) / runs


@dataclass(frozen=True)
class Ending:
    """One way for the fight to end, told by who is down."""

    chance: float  # that just these are down at the end, however it comes about
    down: tuple[str, ...]
    _trials: Trials = field(repr=False, compare=False)
    _choices: bytes = field(repr=False)

    @cached_property
    def results(self) -> tuple[tuple[ShotName, Roll], ...]:
        """How the unrolled shots fall, in the likeliest run found that ends so."""
        return self._trials.following(self._choices).results()


class _Counted(NamedTuple):
    """The runs so far that have one ending."""

    weight: float = 0.0  # their total weight: see `Tally`
    likeliest: float = -1.0  # the probability of the likeliest of them; -1 so that the first run beats it
    choices: bytes = b""  # how the shots fell in that one


@dataclass(frozen=True)
class Outcomes:
    """Each combatant's and each side's chance of being left standing, from the runs so far."""

    scenario: Scenario
    method: Method
    runs: int
    # Sampled: the 95% margin of error of any chance. Exact: the total chance of the branches not yet played.
    error: float
    progress: float  # from 0 to 1
    up: dict[str, float]  # by name, the chance of not being down at the end
    quits: dict[tuple[str, Out], float]  # the chance that someone ends up having surrendered, or left (M3)
    sides: dict[str, SideOutcome]  # someone with no side is a side of one
    _trials: Trials = field(repr=False, compare=False)
    _weight: float = field(repr=False, compare=False)
    _falls: dict[tuple[str, int], float] = field(repr=False, compare=False)
    _endings: dict[frozenset[str], _Counted] = field(repr=False, compare=False)

    @property
    def finished(self) -> bool:
        return self.progress == 1

    @property
    def worth_showing(self) -> bool:
        """Whether it is close enough to show. The first few runs say too little."""
        return self.finished or self.error <= ROUGH

    @property
    def endings(self) -> dict[frozenset[str], float]:
        """The chance of each set of people being just those who are down at the end."""
        return {down: _share(ending.weight, self._weight) for down, ending in self._endings.items()}

    def up_over_time(self, name: str) -> list[tuple[Fraction, float]]:
        """Their chance of being up from 0 s, and from each time at which it changes."""
        name = self.scenario.combatant(name).name
        changes = {0: 0.0} | {tick: weight for (who, tick), weight in self._falls.items() if who == name}
        points = []
        fallen = 0.0
        for tick in sorted(changes):
            fallen += changes[tick]
            time = self._trials.script.ticks.seconds(tick)
            points.append((time, _share(self._weight - fallen, self._weight)))
        return points

    def ways(self, most: int | None = 5) -> list[Ending]:
        """The likeliest endings or, with None, all of them."""
        likeliest = sorted(self._endings, key=lambda down: self._endings[down].weight, reverse=True)
        return [
            Ending(
                chance=_share(self._endings[down].weight, self._weight),
                down=tuple(name for name in self.scenario.names if name in down),
                _trials=self._trials,
                _choices=self._endings[down].choices,
            )
            for down in likeliest[:most]
        ]


def _share(part: float, whole: float) -> float:
    """The part over the whole. It is rounded, so that what is certain is exactly 0 or 1 after many additions."""
    return max(0.0, round(part / whole, 12))


class Tally:
    """Running totals over the runs. A run weighs its probability when all are counted, and 1 in a sample."""

    def __init__(self, trials: Trials) -> None:
        self._trials = trials
        self._scenario = scenario = trials.script.scenario
        world = as_it_stands(scenario)
        still_due = (event for event in scenario.events if event.cancelled is None)
        called_off = arriving(scenario, scenario.events) - arriving(scenario, still_due)
        self._sides = {
            side: tuple(name for name in names if name not in called_off) or names
            for side, names in world.sides.items()
        }
        for who in world.combatants:
            if not who.side:
                label = who.name
                if label in world.sides:
                    label += " (no side)"
                self._sides[label] = (who.name,)
        self.runs = 0
        self.weight = 0.0
        self._down = dict.fromkeys(scenario.names, 0.0)
        self._quits: dict[tuple[str, Out], float] = defaultdict(float)
        self._losses = {side: [0.0] * (len(members) + 1) for side, members in self._sides.items()}
        self._falls: dict[tuple[str, int], float] = defaultdict(float)  # by who falls, and at which tick
        self._endings: dict[frozenset[str], _Counted] = {}

    def add(self, trial: Trial, weight: float) -> None:
        self.runs += 1
        self.weight += weight
        outs: dict[str, Out | None] = {}  # how each one is at the end
        for name, tick, out in trial.outs:
            if out is Out.DOWN:
                self._falls[name, tick] += weight
            elif outs.get(name) is Out.DOWN:
                self._falls[name, tick] -= weight  # they are back up
            outs[name] = out
        down = frozenset(name for name, out in outs.items() if out is Out.DOWN)
        for name, out in outs.items():
            if out is Out.DOWN:
                self._down[name] += weight
            elif out:
                self._quits[name, out] += weight
        for side, members in self._sides.items():
            self._losses[side][len(down.intersection(members))] += weight
        ending = self._endings.get(down, _Counted())
        if trial.probability > ending.likeliest:
            ending = _Counted(ending.weight, trial.probability, bytes(trial.choices))
        self._endings[down] = ending._replace(weight=ending.weight + weight)

    def sampling_error(self) -> float:
        """Half the 95% interval of an even chance. That is the widest, so it covers any chance read from the runs."""
        # 0.5 is the standard deviation of an even chance, and 4 is the imaginary runs of `mean_up_error`.
        return Z_95 * 0.5 / sqrt(self.runs + 4)

    def outcomes(self, method: Method, error: float, progress: float) -> Outcomes:
        """The totals so far, as chances."""
        total = self.weight
        sampled = self.runs if method is Method.SAMPLED else None
        sides = {}
        for side, members in self._sides.items():
            losses = tuple(_share(weight, total) for weight in self._losses[side])
            sides[side] = SideOutcome(members, losses, sampled)
        return Outcomes(
            scenario=self._scenario,
            method=method,
            runs=self.runs,
            error=error,
            progress=progress,
            up={name: _share(total - down, total) for name, down in self._down.items()},
            quits={key: _share(weight, total) for key, weight in self._quits.items()},
            sides=sides,
            _trials=self._trials,
            _weight=total,
            _falls=dict(self._falls),
            _endings=dict(self._endings),
        )
