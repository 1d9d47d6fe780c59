"""Many runs of one fight, added up (S7)."""

from collections import defaultdict
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from math import sqrt
from typing import NamedTuple

from rulescore.core.model.scenario import Roll, Scenario, ShotName
from rulescore.core.rules.engine.chance import Trial, Trials
from rulescore.core.rules.results.lane import Out

ROUGH = 0.15
SPREADS = 1.96  # in a 95% half-interval


class Method(StrEnum):
    EXACT = "exact"
    SAMPLED = "sampled"


class SideOutcome(NamedTuple):
    members: tuple[str, ...]
    losses: tuple[float, ...]  # the chance that none is down, that one is, and so on
    runs: int | None = None  # where they were sampled

    @property
    def all_up(self) -> float:
        return self.losses[0]

    @property
    def none_up(self) -> float:
        return self.losses[-1]

    @property
    def mean_up(self) -> float:
        return sum((len(self.members) - lost) * chance for lost, chance in enumerate(self.losses))

    @property
    def mean_up_error(self) -> float:
        """A number of people is less closely known than a chance. This is its own 95% half-interval."""
        if self.runs is None:
            return 0
        # As in Agresti and Coull's interval, two runs added at each extreme allow for what has not been seen.
        counts = [(lost, chance * self.runs) for lost, chance in enumerate(self.losses)]
        counts += [(0, 2), (len(self.members), 2)]
        runs = self.runs + 4
        mean = sum(lost * count for lost, count in counts) / runs
        return SPREADS * sqrt(sum((lost - mean) ** 2 * count for lost, count in counts)) / runs


@dataclass(frozen=True)
class Ending:
    chance: float  # that just these are down at the end, however it comes about
    down: tuple[str, ...]
    _trials: Trials = field(repr=False, compare=False)
    _choices: bytes = field(repr=False)

    @cached_property
    def results(self) -> tuple[tuple[ShotName, Roll], ...]:
        """Those of the likeliest run found that ends so. To see it, simulate the scenario with them."""
        return self._trials.script.scenario.results + self._trials.following(self._choices).results()


class _Counted(NamedTuple):
    weight: float
    likeliest: float
    choices: bytes


@dataclass(frozen=True)
class Outcomes:
    scenario: Scenario
    method: Method
    runs: int
    error: float  # the widest 95% half-interval of any chance or, part-way through a count, the chance not yet counted
    progress: float
    up: dict[str, float]
    quits: dict[tuple[str, Out], float]  # M3: the chance that someone ends up having surrendered, or left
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
        """The first few runs say too little."""
        return self.finished or self.error <= ROUGH

    @property
    def endings(self) -> dict[frozenset[str], float]:
        """The chance of each set of people being just those who are down at the end."""
        return {down: _share(ending.weight, self._weight) for down, ending in self._endings.items()}

    def up_over_time(self, name: str) -> list[tuple[Fraction, float]]:
        """Their chance of being up from 0 s, and from each time at which it changes."""
        name = self.scenario.combatant(name).name
        changes = {0: 0.0} | {tick: weight for (who, tick), weight in self._falls.items() if who == name}
        points, fallen = [], 0.0
        for tick in sorted(changes):
            fallen += changes[tick]
            points.append((self._trials.script.ticks.seconds(tick), _share(self._weight - fallen, self._weight)))
        return points

    def ways(self, most: int | None = 5) -> list[Ending]:
        """The likeliest endings or, with None, all of them."""
        likeliest = sorted(self._endings.items(), key=lambda entry: entry[1].weight, reverse=True)[:most]
        return [
            Ending(
                chance=_share(ending.weight, self._weight),
                down=tuple(name for name in self.scenario.names if name in down),
                _trials=self._trials,
                _choices=ending.choices,
            )
            for down, ending in likeliest
        ]


def _share(part: float, whole: float) -> float:
    """Rounded, so that what is certain is exactly 0 or 1 after many additions."""
    return max(0.0, round(part / whole, 12))


class Tally:
    def __init__(self, trials: Trials) -> None:
        self._trials = trials
        self._scenario = scenario = trials.script.scenario
        self._sides = dict(scenario.sides)
        for who in scenario.combatants:
            if not who.side:
                self._sides[f"{who.name} (no side)" if who.name in scenario.sides else who.name] = (who.name,)
        self.runs = 0
        self.weight = 0.0
        self._down = dict.fromkeys(scenario.names, 0.0)
        self._quits: dict[tuple[str, Out], float] = defaultdict(float)
        self._losses = {side: [0.0] * (len(members) + 1) for side, members in self._sides.items()}
        self._falls: dict[tuple[str, int], float] = defaultdict(float)
        self._endings: dict[frozenset[str], _Counted] = {}

    def add(self, trial: Trial, weight: float) -> None:
        self.runs += 1
        self.weight += weight
        outs: dict[str, Out | None] = {}
        for name, tick, out in trial.outs:
            if out is Out.DOWN:
                self._falls[name, tick] += weight
            elif outs.get(name) is Out.DOWN:
                self._falls[name, tick] -= weight
            outs[name] = out
        down = frozenset(name for name, out in outs.items() if out is Out.DOWN)
        for name, out in outs.items():
            if out is Out.DOWN:
                self._down[name] += weight
            elif out:
                self._quits[name, out] += weight
        for side, members in self._sides.items():
            self._losses[side][len(down.intersection(members))] += weight
        ending = self._endings.get(down, _Counted(0.0, -1.0, b""))
        if trial.probability > ending.likeliest:
            ending = _Counted(ending.weight, trial.probability, bytes(trial.choices))
        self._endings[down] = ending._replace(weight=ending.weight + weight)

    def sampling_error(self) -> float:
        """That of an even chance, which is the widest, and so covers every chance read from the runs."""
        return SPREADS * 0.5 / sqrt(self.runs + 4)

    def outcomes(self, method: Method, error: float, progress: float) -> Outcomes:
        total, sampled = self.weight, self.runs if method is Method.SAMPLED else None
        return Outcomes(
            scenario=self._scenario,
            method=method,
            runs=self.runs,
            error=error,
            progress=progress,
            up={name: _share(total - down, total) for name, down in self._down.items()},
            quits={key: _share(weight, total) for key, weight in self._quits.items()},
            sides={
                side: SideOutcome(members, tuple(_share(weight, total) for weight in self._losses[side]), sampled)
                for side, members in self._sides.items()
            },
            _trials=self._trials,
            _weight=total,
            _falls=dict(self._falls),
            _endings=dict(self._endings),
        )
