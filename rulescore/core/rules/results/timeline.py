"""The result of a fight, and the only source of every figure shown. Times are exact seconds."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import inf
from random import Random
from typing import NamedTuple

from rulescore.core.model.clock import Clock
from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import Event, EventKind, Roll, Scenario, ShotName
from rulescore.core.model.steps import Moment
from rulescore.core.model.words import name_key
from rulescore.core.rules.results.lane import Lane, LedgerRow, Out
from rulescore.core.rules.results.step_result import Fired, Span, Status, StepResult
from rulescore.core.rules.systems import SYSTEMS, System

__all__ = ["Fired", "Happening", "Lane", "LedgerRow", "Marked", "Out", "Span", "Status", "StepResult", "Timeline"]

OPENING_TURNS = 5


class Marked(NamedTuple):
    """One coming of a mark."""

    label: str
    at: Fraction
    by: str | None  # whose step brought it on; None for an event


@dataclass(frozen=True)
class Happening:
    at: Fraction
    index: int  # among the scenario's events
    event: Event
    mattered: bool


@dataclass(frozen=True, repr=False)
class Timeline:
    scenario: Scenario
    lanes: tuple[Lane, ...]
    happenings: tuple[Happening, ...]
    marks: tuple[Marked, ...]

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
    def shots(self) -> tuple[Fired, ...]:
        """In order of time, and then of the roster."""
        return tuple(sorted((shot for step in self.steps for shot in step.shots), key=lambda shot: shot.at))

    def shots_at(self, time: Fraction | int) -> tuple[Fired, ...]:
        first = bisect_left(self.shots, time, key=lambda shot: shot.at)
        return self.shots[first : bisect_right(self.shots, time, key=lambda shot: shot.at)]

    @cached_property
    def unused_results(self) -> tuple[tuple[ShotName, Roll], ...]:
        """Those recorded for shots that no longer happen."""
        fired = {shot.name for step in self.steps for shot in step.shots}
        return tuple((name, roll) for name, roll in self.scenario.results if name not in fired)

    def hits_on(self, name: str, time: Fraction | int) -> list[Fired]:
        """M5: the shots recorded as hitting them by then."""
        return [shot for shot in self._hits.get(name, ()) if shot.at <= time]

    @cached_property
    def _hits(self) -> dict[str, list[Fired]]:
        hits: dict[str, list[Fired]] = {}
        for shot in self.shots:
            if shot.result in (Roll.HIT, Roll.DOWN):
                hits.setdefault(shot.target, []).append(shot)
        return hits

    @cached_property
    def _waiting(self) -> list[StepResult]:
        return [step for step in self.steps if step.source.moment and step.source.moment.mark]

    def marks_awaited(self, time: Fraction | int) -> list[str]:
        """M1: those that have not come by then, and that a step or an event waits for, or only the GM can bring on."""
        events = self.scenario.events
        moments = [step.source.moment for step in self._waiting if not step.over_by(time)]
        moments += [event.at for event in events]
        awaited = {name_key(moment.mark) for moment in moments if moment and moment.mark}
        awaited |= {name_key(event.subject) for event in events if event.at.untimed}
        awaited -= {name_key(mark.label) for mark in self.marks if mark.at <= time}
        return [label for key, label in self.scenario.marks.items() if key in awaited]

    @property
    def event_times(self) -> list[Fraction]:
        """When each event happens, and each mark comes."""
        return [happening.at for happening in self.happenings] + [mark.at for mark in self.marks]

    @cached_property
    def moments(self) -> list[Fraction]:
        """The start, and every time at which something happens, in order."""
        times = {Fraction(0), *self.event_times, *(shot.at for shot in self.shots)}
        for step in self.steps:
            if step.closed is not None:
                times.add(step.closed)
            elif step.spans:
                times.add(step.spans[-1].end)
        return sorted(times, key=float)

    def moved_on(self, scenario: Scenario) -> "Timeline":
        """The same run, for its scenario with a later clock. All that has been worked out from it still holds."""
        moved = copy(self)
        vars(moved)["scenario"] = scenario
        vars(moved).pop("opening_turns", None)
        return moved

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
        times = [step.closed for step in self.steps if step.closed]
        times += self.event_times
        return max(self.turns, self.clock.turn_ending(max(times, key=float, default=Fraction(0))))

    @cached_property
    def opening_turns(self) -> int:
        """The turns worth showing: all, unless standing orders drag on with shots that one hit makes untrue."""
        if self.last_turn <= 2 * OPENING_TURNS:
            return self.last_turn
        times = [self.scenario.now, *self.event_times]
        for lane in self.lanes:
            times += _settled_times(lane)
        last = self.clock.turn_ending(max(times, key=float))
        return min(self.last_turn, max(last, OPENING_TURNS))

    @cached_property
    def _lanes(self) -> dict[str, Lane]:
        return {lane.name: lane for lane in self.lanes}

    @cached_property
    def _extents(self) -> dict[str, list[tuple[float, float]]]:
        def extent(step: StepResult) -> tuple[float, float]:
            closed = inf if step.closed is None else float(step.closed)
            return (closed if step.start is None else float(step.start)), closed

        return {lane.name: [extent(step) for step in lane.steps] for lane in self.lanes}

    def steps_around(self, lane: Lane, since: float, until: float) -> list[StepResult]:
        """Those that start or end between two times, or span them. Only a quick sieve: it compares floats."""
        extents = zip(lane.steps, self._extents[lane.name], strict=True)
        return [step for step, (start, closed) in extents if start <= until and closed >= since]

    @cached_property
    def _in_hand(self) -> dict[str, list[tuple[float, float, StepResult]]]:
        def spell(step: StepResult) -> tuple[float, float, StepResult]:
            return float(step.given or 0), inf if step.closed is None else float(step.closed), step

        given = {lane.name: (spell(step) for step in lane.steps if step.given is not None) for lane in self.lanes}
        return {name: sorted(spells, key=lambda each: each[0]) for name, spells in given.items()}

    def pending(self, lane: Lane, time: Fraction) -> list[StepResult]:
        """What they have been given to do and is not over, in the order that it was given."""
        now = float(time)  # far quicker to compare, and fine enough to tell any two instants apart
        return [step for given, closed, step in self._in_hand[lane.name] if given <= now < closed]

    def lane(self, name: str) -> Lane:
        return self._lanes.get(name) or self._lanes[self.scenario.combatant(name).name]

    def step(self, name: str, number: int) -> StepResult:
        number = self.scenario.awaited_step(Moment(who=name, step=number))
        return self.lane(name).steps[number - 1]

    def shot_behind(self, happening: Happening) -> Fired | None:
        """S4: the shot that an event takes to have hit, being tied to it and doing its target harm."""
        event = happening.event
        harms = event.kind in (EventKind.DOWN, EventKind.ACTIONS) or event.to_hit < 0
        if event.at.who is None or not harms:
            return None
        steps = (self.step(event.at.who, number) for number in self.scenario.awaited_steps(event.at, happening.index))
        awaited = next(step for step in steps if step.end == happening.at - event.at.seconds)
        return next((shot for shot in reversed(awaited.shots) if shot.target in self.scenario.subjects(event)), None)

    def result_of(self, shot: Fired, roll: int, dice: Random | None = None) -> Roll:
        """S7. Without `dice`, a hit on someone who may or may not fall is left as a hit, for the GM to rule on."""
        if shot.odds is None:
            raise Mistake("this shot has no chance to roll against", "Tap Miss, Hit or Down.")
        if shot.odds.roll is None or roll > shot.odds.roll:
            return Roll.MISS
        falls = self.lane(shot.target).who.falls
        return Roll.DOWN if falls == 1 or (dice and dice.random() < falls) else Roll.HIT

    def paid_by(self, step: StepResult, time: Fraction) -> int:
        lane, paid = self.lane(step.combatant), 0
        for span in step.spans:
            if span.end <= time:
                paid += span.size
            elif span.start < time:
                paid += max(0, self.clock.ended(span.turn, lane.granted(span.turn), time) - span.first + 1)
        return paid


def _settled_times(lane: Lane) -> Iterator[Fraction]:
    """When they do what is planned or rolled, leaving out all that waits on an unrolled order running dry."""
    adrift: Fraction | None = None  # when the plan that holds such an order was given
    for step in lane.steps:
        yield from (shot.at for shot in step.shots if shot.result)
        if adrift is not None and step.given == adrift:
            continue
        if step.standing_order and any(shot.needs_roll for shot in step.shots):
            yield step.shots[0].at
            if step.source.moment is None:
                adrift = step.given
        elif step.closed is not None:
            yield step.closed
        elif step.spans:
            yield step.spans[-1].end
