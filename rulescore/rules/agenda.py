"""What is due when, in ticks small enough that every time in the fight is a whole number of them."""

import heapq
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from math import lcm

from .clock import Clock
from .scenario import Scenario
from .state import Fighter, Slot, Task
from .steps import Wait


@dataclass(slots=True)
class Instant:
    acting: list[Fighter] = field(default_factory=list)
    waits: list[Task] = field(default_factory=list)
    events: list[int] = field(default_factory=list)  # a heap, so that they apply in the order written


class Agenda:
    def __init__(self, scenario: Scenario, clock: Clock, grants: Iterable[int]) -> None:
        times = [event.at.seconds for event in scenario.events]
        for step in scenario.all_steps():
            if isinstance(step.act, Wait):
                times.append(step.act.until.seconds if step.act.until else step.act.seconds)
        actions = {*grants, *(event.actions for event in scenario.events)} - {0}
        self.second = lcm(2, *actions, *{time.denominator for time in times})
        self.turn = clock.turn_seconds * self.second
        self._clock = clock
        self._times: list[int] = []
        self._due: dict[int, Instant] = {}
        self._slots: dict[int, list[tuple[int, int]]] = {}
        self._seconds: dict[int, Fraction] = {}

    def ticks(self, seconds: Fraction) -> int:
        return seconds.numerator * self.second // seconds.denominator

    def seconds(self, ticks: int) -> Fraction:
        if ticks not in self._seconds:
            self._seconds[ticks] = Fraction(ticks, self.second)
        return self._seconds[ticks]

    def turn_at(self, time: int) -> int:
        return time // self.turn + 1

    def turn_from(self, time: int) -> int:
        """The first turn that begins at or after `time`."""
        return -(-time // self.turn) + 1

    def next_slots(self, time: int, actions: int) -> list[Slot]:
        """The Actions of this turn that end soonest after `time`: several, if they share an impulse."""
        if actions not in self._slots:
            self._slots[actions] = [(self.ticks(b), self.ticks(e)) for b, e in self._clock.slots(actions)]
        turns, into = divmod(time, self.turn)
        origin = time - into
        found: list[Slot] = []
        first = 0 if self._clock.impulses else into * actions // self.turn
        for index in range(first, actions):
            begin, end = self._slots[actions][index]
            if found and origin + end != found[0].end:
                break
            if end > into:
                found.append(Slot(turns + 1, index + 1, origin + begin, origin + end))
        return found

    def at(self, time: int) -> Instant:
        if time not in self._due:
            self._due[time] = Instant()
            heapq.heappush(self._times, time)
        return self._due[time]

    def next_time(self) -> int | None:
        return self._times[0] if self._times else None

    def clear(self) -> None:
        """Forget the earliest instant, now that it is over."""
        del self._due[heapq.heappop(self._times)]
