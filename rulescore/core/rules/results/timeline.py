"""The result of a fight, and the only source of every figure shown. Times are exact seconds."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from math import inf
from random import Random
from typing import NamedTuple

from rulescore.core.model.clock import Clock
from rulescore.core.model.event import Event, EventKind
from rulescore.core.model.problems import Mistake
from rulescore.core.model.rolls import Roll, ShotName
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Mark, Moment, Shot, Sign
from rulescore.core.model.words import name_key, seconds
from rulescore.core.rules.results.lane import Lane, LedgerRow, Out
from rulescore.core.rules.results.step_result import Fired, History, Span, Status, StepResult, value_at
from rulescore.core.rules.systems import SYSTEMS, System
from rulescore.core.rules.world import changed

__all__ = ["Fired", "Happening", "Lane", "LedgerRow", "Marked", "Out", "Span", "Status", "StepResult", "Timeline"]

OPENING_TURNS = 5  # the fewest that are shown of a long fight


class Marked(NamedTuple):
    """One occurrence of a mark, which is a named signal that steps and events can wait for."""

    label: str
    at: Fraction
    by: str | None  # whose step gave the signal; None for an event


@dataclass(frozen=True)
class Happening:
    """An event, as it came about."""

    at: Fraction
    index: int  # among the scenario's events
    event: Event
    mattered: bool  # whether it changed anything


class _Times(NamedTuple):
    """A step's times as floats, which are far quicker to compare and still tell any two instants apart."""

    step: StepResult
    given: float  # in all three, infinity means never
    start: float  # the same as `closed`, if it never started
    closed: float


@dataclass(frozen=True, repr=False)
class Timeline:
    """A fight played to its end: a lane for each combatant, and the events and marks that came about."""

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
        shots = [shot for step in self.steps for shot in step.shots]
        return tuple(sorted(shots, key=lambda shot: shot.at))

    def world_at(self, time: Fraction | int) -> Scenario:
        """The setup with the sides, enemies, conditions, figures and guns that there are by then (M7)."""
        return value_at(self._worlds, time, self.scenario)

    @cached_property
    def _worlds(self) -> History[Scenario]:
        changes = [each for each in self.happenings if each.event.change]
        _, *worlds = accumulate((each.event for each in changes), changed, initial=self.scenario)
        return tuple((each.at, world) for each, world in zip(changes, worlds, strict=True))

    def shots_at(self, time: Fraction | int) -> tuple[Fired, ...]:
        first = bisect_left(self.shots, time, key=lambda shot: shot.at)
        after = bisect_right(self.shots, time, key=lambda shot: shot.at)
        return self.shots[first:after]

    def left_down(self, event: Event, time: Fraction) -> list[str]:
        """Those whom a side's return at that time leaves down, since a shot put them there (N5)."""
        names = []
        for name in self.scenario.subjects(event):
            if event.kind != EventKind.UP or name == event.subject:
                continue
            lane = self.lane(name)
            if lane.is_down(time):
                fell = max(at for at, _ in lane.outs if at <= time)
                if any(shot.target == name and shot.result is Roll.DOWN for shot in self.shots_at(fell)):
                    names.append(name)
        return names

    @cached_property
    def unused_results(self) -> tuple[tuple[ShotName, Roll], ...]:
        """The results recorded for shots that no longer happen."""
        fired = {shot.name for shot in self.shots}
        return tuple((name, roll) for name, roll in self.scenario.results if name not in fired)

    def hits_taken(self, name: str, time: Fraction | int) -> int:
        """How many hits they have taken by then, counting those of earlier scenes (N7)."""
        return self.lane(name).who.hits + sum(shot.at <= time for shot in self._hits.get(name, ()))

    @cached_property
    def _hits(self) -> dict[str, list[Fired]]:
        hits: dict[str, list[Fired]] = {}
        for shot in self.shots:
            if shot.result in (Roll.HIT, Roll.DOWN):
                hits.setdefault(shot.target, []).append(shot)
        return hits

    @cached_property
    def _steps_awaiting_marks(self) -> list[StepResult]:
        return [step for step in self.steps if step.source.moment and step.source.moment.may_yet_come]

    def marks_awaited(self, time: Fraction | int) -> list[str]:
        """The marks still to come by then that a step or an event waits for, or that only the GM can bring on (M1).

        The GM's own come first. A fuse that is burning is left out, since nobody can hurry it (N6).
        """
        events = self.scenario.events
        moments = [step.source.moment for step in self._steps_awaiting_marks if not step.over_by(time)]
        moments += [event.at for event in events]
        awaited = {name_key(each.mark) for moment in moments if moment for each in moment.alternatives if each.mark}
        gms_own = {name_key(event.subject) for event in events if event.at.untimed}
        awaited |= gms_own
        awaited -= {name_key(mark.label) for mark in self.marks if mark.at <= time}
        for step in self.steps:
            if isinstance(step.source.act, Mark) and step.status is Status.DONE and step.over_by(time):
                awaited.discard(name_key(step.source.act.label))
        keys = sorted(self.scenario.marks, key=lambda key: key not in gms_own)
        return [self.scenario.marks[key] for key in keys if key in awaited]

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
        vars(moved)["scenario"] = scenario  # the class is frozen; `copy` keeps the cached properties
        vars(moved).pop("opening_turns", None)  # the one cached value that reads the clock
        return moved

    @cached_property
    def turns(self) -> int:
        """The last turn in which anything is spent."""
        return max((step.spans[-1].turn for step in self.steps if step.spans), default=0)

    @cached_property
    def ledger(self) -> tuple[LedgerRow, ...]:
        """Everyone's Actions granted, spent and lost, turn by turn."""
        return tuple(lane.row(turn) for turn in range(1, self.turns + 1) for lane in self.lanes)

    def lost(self, lane: Lane, turn: int) -> list[int]:
        """The numbers of their Actions in that turn that went to no step, other than while they were waiting.

        Someone with no step at all is only looking on, and loses none.
        """
        if not lane.steps:
            return []
        start = self.clock.start(turn)
        slots = self.clock.slots(lane.granted(turn))
        unspent = (action for first, last in lane.lost(turn) for action in range(first, last + 1))
        return [action for action in unspent if not lane.is_waiting(start + slots[action - 1][0])]

    @cached_property
    def last_turn(self) -> int:
        """The last turn in which anything happens at all."""
        times = [step.closed for step in self.steps if step.closed]
        times += self.event_times
        latest = max(times, key=float, default=Fraction(0))
        return max(self.turns, self.clock.turn_ending(latest))

    @cached_property
    def opening_turns(self) -> int:
        """How many turns are worth showing at first.

        That is all of them, unless the fight is long only because standing orders fire on with no result recorded.
        One hit would make those later turns untrue.
        """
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
    def _times(self) -> dict[str, list[_Times]]:
        return {lane.name: [_times_of(step) for step in lane.steps] for lane in self.lanes}

    def steps_around(self, lane: Lane, since: float, until: float) -> list[StepResult]:
        """The lane's steps that overlap the time from `since` to `until`. A rough filter, as it compares floats."""
        return [times.step for times in self._times[lane.name] if times.start <= until and times.closed >= since]

    def pending(self, lane: Lane, time: Fraction) -> list[StepResult]:
        """What they have been given to do and is not over, in the order that they will do it."""
        now = float(time)
        unfinished = [times for times in self._times[lane.name] if times.given <= now < times.closed]
        unfinished.sort(key=lambda times: (times.step.rank, times.given))
        return [times.step for times in unfinished]

    def lane(self, name: str) -> Lane:
        """That combatant's lane. The name may be written loosely, and an unknown one raises Mistake."""
        return self._lanes.get(name) or self._lanes[self.scenario.combatant(name).name]

    def when(self, time: Fraction, step: StepResult | None = None) -> str:
        """A time as a GM says it: `in Phase 3 (5 s)` or, for a step, `on Action 2 of Phase 3 (5 s)`."""
        if not time:
            return "at the start"
        turn = self.clock.turn_ending(time)
        name = f"{self.system.turn} {turn} ({seconds(time)})"
        if step and (action := self.action_ending(step, time)):
            return f"on Action {action} of {name}"
        if time == self.clock.start(turn + 1):
            return f"at the end of {name}"
        return f"in {name}"

    def action_ending(self, step: StepResult, time: Fraction) -> int | None:
        """The number of the step's Action that ends at that time, if there is one."""
        if not self.system.splits_turns:
            return None
        turn = self.clock.turn_ending(time)
        slots = self.clock.slots(self.lane(step.combatant).granted(turn))
        into = time - self.clock.start(turn)
        paid = (action for span in step.spans if span.turn == turn for action in range(span.first, span.last + 1))
        ending = [action for action in paid if slots[action - 1][1] == into]
        if step.standing_order and len(ending) > 1:
            return None  # its shot may be on any Action of this impulse
        return max(ending, default=None)

    def step(self, name: str, number: int) -> StepResult:
        """What became of their step of that number. Raises Mistake if they have none."""
        number = self.scenario.awaited_step(Moment(who=name, step=number))
        return self.lane(name).steps[number - 1]

    def shot_behind(self, happening: Happening) -> Fired | None:
        """The shot that an event assumes to have hit, as "Guard down at Crowe step 3" does (S4).

        The event must be tied to the shot or its step, and do its target harm.
        """
        event = happening.event
        harms = event.kind in (EventKind.DOWN, EventKind.ACTIONS) or event.to_hit < 0
        if not harms:
            return None
        harmed = self.scenario.subjects(event)
        for moment in event.at.alternatives:
            for shot in reversed(self._shots_awaited(moment, happening)):
                if shot.target in harmed:
                    return shot
        return None

    def _shots_awaited(self, moment: Moment, happening: Happening) -> list[Fired]:
        """The shots by which one alternative of an event's moment came, or those of the step by which it did."""
        came = happening.at - moment.seconds
        if moment.sign is Sign.FIRES:
            watched = self.scenario.watched_in(moment)
            return [shot for shot in self.shots_at(came) if shot.shooter in watched]
        if moment.who is None:
            return []
        if moment.shot:
            return [shot for shot in self.shots_at(came) if shot.name == (moment.who, moment.step, moment.shot)]
        steps = (self.step(moment.who, number) for number in self.scenario.awaited_steps(moment, happening.index))
        return [shot for step in steps if step.end == came for shot in step.shots]

    def result_of(self, shot: Fired, roll: int, dice: Random | None = None) -> Roll:
        """What a roll on 00 to 99 makes of the shot (S7).

        `dice` decide whether someone who is hit falls. Without them, that is left to the GM unless it is certain.
        """
        if shot.odds is None:
            raise Mistake("this shot’s chance to hit is not known", "Tap Miss, Hit or Down.")
        if shot.odds.roll is None or roll > shot.odds.roll:
            return Roll.MISS
        falls = self.world_at(shot.at).combatant(shot.target).falls
        if falls == 1 or (dice and dice.random() < falls):
            return Roll.DOWN
        return Roll.HIT

    def is_firing(self, step: StepResult) -> bool:
        """Whether the step is the shot or standing order that they have under way at the Table's clock.

        One that a change at the clock has just ended counts, since that change can still be altered.
        """
        now = self.scenario.now
        if now in dict(step.revisions):
            return True
        shots = (each for each in self.pending(self.lane(step.combatant), now) if isinstance(each.source.act, Shot))
        return step is next((each for each in shots if self.paid_by(each, now)), None)

    def to_come(self, shots: Iterable[Fired]) -> list[Fired]:
        """Those of the shots that have not been played. A change at the Table's clock can bring one on at once."""
        now = self.scenario.now
        just_fired = [shot.shooter for shot in self.scenario.play.shots if shot.at == now]
        return [shot for shot in shots if shot.at > now or (shot.at == now and shot.shooter not in just_fired)]

    def paid_by(self, step: StepResult, time: Fraction) -> int:
        """The Actions, or rounds, that have gone to the step by then."""
        lane = self.lane(step.combatant)
        paid = 0
        for span in step.spans:
            if span.end <= time:
                paid += span.size
            elif span.start < time:
                ended = self.clock.ended(span.turn, lane.granted(span.turn), time)
                paid += max(0, ended - span.first + 1)
        return paid


def _times_of(step: StepResult) -> _Times:
    def as_float(time: Fraction | None, otherwise: float) -> float:
        return otherwise if time is None else float(time)

    closed = as_float(step.closed, inf)
    return _Times(step, as_float(step.given, inf), as_float(step.start, closed), closed)


def _settled_times(lane: Lane) -> Iterator[Fraction]:
    """The times of what they do that no roll still to be made would change.

    A standing order with unrolled shots counts only to its first. If it has no end of its own, and so fires until
    the gun is empty, the steps that were given with it and come after it do not count at all.
    """
    unsettled: Fraction | None = None  # when those steps were given
    for step in lane.steps:
        yield from (shot.at for shot in step.shots if shot.result)
        if unsettled is not None and step.given == unsettled:
            continue
        if step.standing_order and any(shot.needs_roll for shot in step.shots):
            yield step.shots[0].at
            if step.source.moment is None:
                unsettled = step.given
        elif step.closed is not None:
            yield step.closed
        elif step.spans:
            yield step.spans[-1].end
