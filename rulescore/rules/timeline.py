"""The result of a fight, and the only source of every figure shown. Times are exact seconds."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import inf
from typing import NamedTuple

from .acts import Pricing
from .clock import Clock
from .notes import Note
from .odds import Odds
from .scenario import Combatant, Event, Scenario
from .steps import Moment, Step
from .systems import SYSTEMS, System


class Span(NamedTuple):
    """Actions `first` to `last` of a turn, one after another."""

    turn: int
    first: int
    last: int
    start: Fraction
    end: Fraction

    @property
    def size(self) -> int:
        return self.last - self.first + 1


class Fired(NamedTuple):
    at: Fraction
    aim: int | None
    moving: bool
    odds: Odds | None
    flags: tuple[Note, ...]


class StepResult(NamedTuple):
    combatant: str
    step: int
    source: Step
    status: str
    cost: int
    spent: int
    given: Fraction | None  # when it entered the plan
    start: Fraction | None
    closed: Fraction | None  # when it got its status, if there was such a moment
    moment: Fraction | None  # what a wait waited for
    moving_since: Fraction | None  # when it became a moving shot
    spans: tuple[Span, ...]
    shots: tuple[Fired, ...]
    pricing: Pricing
    uses: frozenset[str]
    notes: tuple[Note, ...]
    reasons: tuple[Note, ...]  # why it shared a round
    refused: tuple[tuple[int, Note], ...]  # why it did not get into a turn

    @property
    def text(self) -> str:
        return self.source.text

    @property
    def end(self) -> Fraction | None:
        return self.closed if self.status in ("done", "wasted") else None

    @property
    def aim(self) -> int | None:
        return self.shots[-1].aim if self.shots else None

    @property
    def hit_chance(self) -> int | None:
        return self.shots[-1].odds.chance if self.shots and self.shots[-1].odds else None

    def paid_in(self, turn: int) -> int:
        return sum(span.size for span in self.spans if span.turn == turn)

    def paid_before(self, turn: int) -> int:
        return sum(span.size for span in self.spans if span.turn < turn)

    def over_by(self, time: Fraction | int) -> bool:
        return self.closed is not None and self.closed <= time


class LedgerRow(NamedTuple):
    combatant: str
    turn: int
    granted: int
    spent: int
    lost: int


class Mark(NamedTuple):
    label: str
    at: Fraction


class Happening(NamedTuple):
    at: Fraction
    event: Event
    mattered: bool


class Ammunition(NamedTuple):
    at: Fraction
    change: int
    left: int


@dataclass(frozen=True)
class Lane:
    """One combatant's fight."""

    who: Combatant
    steps: tuple[StepResult, ...]
    grants: tuple[tuple[int, int], ...]
    unseen: tuple[tuple[Fraction, Fraction | None], ...]
    arrived: Fraction | None
    down: Fraction | None
    cartridges: int | None  # at the start
    ammunition: tuple[Ammunition, ...]

    @property
    def name(self) -> str:
        return self.who.name

    def granted(self, turn: int) -> int:
        return next((actions for first, actions in reversed(self.grants) if first <= turn), 0)

    @cached_property
    def by_turn(self) -> dict[int, list[tuple[Span, StepResult]]]:
        """What was paid in each turn, in order."""
        turns: dict[int, list[tuple[Span, StepResult]]] = {}
        for step in self.steps:
            for span in step.spans:
                turns.setdefault(span.turn, []).append((span, step))
        return {turn: sorted(paid, key=lambda pair: pair[0].first) for turn, paid in turns.items()}

    def row(self, turn: int) -> LedgerRow:
        # Steps that share a round share its one action.
        spent = sum({span.first: span.size for span, _ in self.by_turn.get(turn, ())}.values())
        granted = self.granted(turn)
        return LedgerRow(self.name, turn, granted, spent, granted - spent)

    def left_after(self, span: Span) -> int:
        """The Actions of its turn that are still to come."""
        return self.granted(span.turn) - span.last

    def lost(self, turn: int) -> Iterator[tuple[int, int]]:
        """The first and last Action of each run that went to no step."""
        following = 1
        for span, _ in self.by_turn.get(turn, ()):
            if span.first > following:
                yield following, span.first - 1
            following = span.last + 1
        if following <= self.granted(turn):
            yield following, self.granted(turn)

    def in_sight(self, time: Fraction | int) -> bool:
        return not any(start <= time and (end is None or time < end) for start, end in self.unseen)

    def cartridges_at(self, time: Fraction) -> int | None:
        return next((each.left for each in reversed(self.ammunition) if each.at <= time), self.cartridges)


@dataclass(frozen=True, repr=False)
class Timeline:
    scenario: Scenario
    lanes: tuple[Lane, ...]
    happenings: tuple[Happening, ...]

    @property
    def system(self) -> System:
        return SYSTEMS[self.scenario.system]

    @cached_property
    def clock(self) -> Clock:
        return self.system.clock(self.scenario)

    @cached_property
    def steps(self) -> tuple[StepResult, ...]:
        return tuple(step for lane in self.lanes for step in lane.steps)

    @cached_property
    def marks(self) -> tuple[Mark, ...]:
        return tuple(Mark(event.subject, at) for at, event, _ in self.happenings if event.kind == "mark")

    @cached_property
    def turns(self) -> int:
        """The last turn in which anything is spent."""
        return max((step.spans[-1].turn for step in self.steps if step.spans), default=0)

    @cached_property
    def ledger(self) -> tuple[LedgerRow, ...]:
        return tuple(lane.row(turn) for turn in range(1, self.turns + 1) for lane in self.lanes)

    @cached_property
    def last_turn(self) -> int:
        """The last turn in which anything happens at all."""
        waits = (step.end for step in self.steps if not step.spans)
        times = [*filter(None, waits), *(happening.at for happening in self.happenings)]
        return max(self.turns, self.clock.turn_ending(max(times, default=Fraction(0))))

    @cached_property
    def _lanes(self) -> dict[str, Lane]:
        return {lane.name: lane for lane in self.lanes}

    @cached_property
    def _extents(self) -> dict[str, list[tuple[float, float]]]:
        def extent(step: StepResult) -> tuple[float, float]:
            closed = inf if step.closed is None else float(step.closed)
            return (closed if step.start is None else float(step.start)), closed

        return {lane.name: [*map(extent, lane.steps)] for lane in self.lanes}

    def steps_around(self, lane: Lane, since: float, until: float) -> list[StepResult]:
        """Those that start or end between two times, or span them. Only a quick sieve: it compares floats."""
        extents = zip(lane.steps, self._extents[lane.name], strict=True)
        return [step for step, (start, closed) in extents if start <= until and closed >= since]

    def lane(self, name: str) -> Lane:
        return self._lanes[self.scenario.combatant(name).name]

    def step(self, name: str, number: int) -> StepResult:
        number = self.scenario.awaited_step(Moment(who=name, step=number))
        return self.lane(name).steps[number - 1]
