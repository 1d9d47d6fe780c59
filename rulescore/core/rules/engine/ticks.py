"""A clock that counts in ticks small enough that every moment of a fight is a whole number of them."""

from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from rulescore.core.model.clock import Clock


class Slot(NamedTuple):
    """One Action, or one round."""

    turn: int
    number: int
    begin: int
    end: int


class Ticks:
    def __init__(self, clock: Clock, second: int) -> None:
        self.second = second
        self.turn = clock.turn_seconds * second
        self._clock = clock
        self._slots: dict[tuple[int, int], tuple[Slot, ...]] = {}
        self._seconds: dict[int, Fraction] = {}

    def of(self, seconds: Fraction) -> int:
        return seconds.numerator * self.second // seconds.denominator

    def seconds(self, ticks: int) -> Fraction:
        found = self._seconds.get(ticks)
        if found is None:
            found = self._seconds[ticks] = Fraction(ticks, self.second)
        return found

    def turn_at(self, time: int) -> int:
        return time // self.turn + 1

    def turn_from(self, time: int) -> int:
        """The first turn that begins at or after `time`."""
        return -(-time // self.turn) + 1

    def next_slots(self, time: int, actions: int) -> tuple[Slot, ...]:
        """The Actions of this turn that end soonest after `time`: several, if they share an impulse."""
        found = self._slots.get((time, actions))
        if found is None:
            found = self._slots[time, actions] = self._find_slots(time, actions)
        return found

    def _find_slots(self, time: int, actions: int) -> tuple[Slot, ...]:
        turns, into = divmod(time, self.turn)
        origin = time - into
        slots = self._clock.slots(actions)
        found: list[Slot] = []
        first = 0 if self._clock.impulses else into * actions // self.turn
        for index in range(first, actions):
            end = origin + self.of(slots[index][1])
            if found and end != found[0].end:
                break
            if end > time:
                found.append(Slot(turns + 1, index + 1, origin + self.of(slots[index][0]), end))
        return tuple(found)


@lru_cache(maxsize=4)
def shared_ticks(clock: Clock, second: int) -> Ticks:
    """A slider plays nearly the same fight many times over, on the same times."""
    return Ticks(clock, second)
