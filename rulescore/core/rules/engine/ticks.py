"""A clock that counts in ticks small enough that every moment of a fight is a whole number of them."""

from fractions import Fraction
from functools import cache, lru_cache, partial
from typing import NamedTuple

from rulescore.core.model.clock import Clock


class Slot(NamedTuple):
    """One Action, or one round: its turn, its number in that turn from 1, and when it begins and ends."""

    turn: int
    number: int
    begin: int
    end: int


class Ticks:
    """Converts between ticks, seconds and turns. Whole numbers are as exact as fractions, and far quicker."""

    def __init__(self, clock: Clock, second: int) -> None:
        self.second = second  # the ticks in a second
        self.turn = clock.turn_seconds * second  # the ticks in a turn
        self._clock = clock
        self.seconds = cache(partial(Fraction, denominator=second))  # seconds(ticks) is ticks / second, exactly
        self.next_slots = cache(self._next_slots)

    def of(self, seconds: Fraction) -> int:
        """The ticks in so many seconds."""
        return seconds.numerator * self.second // seconds.denominator

    def turn_at(self, time: int) -> int:
        """The turn under way just after `time`."""
        return time // self.turn + 1

    def turn_from(self, time: int) -> int:
        """The first turn that begins at or after `time`."""
        return self.turn_at(time - 1) + 1

    def _next_slots(self, time: int, actions: int) -> tuple[Slot, ...]:
        """The next Action to end after `time`, given `actions` a turn. Several, if they end on the same impulse."""
        turn = self.turn_at(time)
        into_turn = time % self.turn
        turn_start = time - into_turn
        # If Actions are evenly spaced, arithmetic says how many are over, so the loop can skip them.
        over = 0 if self._clock.impulses else into_turn * actions // self.turn
        soonest: list[Slot] = []
        for number, (begin, end) in enumerate(self._clock.slots(actions)[over:], over + 1):
            ends_at = turn_start + self.of(end)
            if soonest and ends_at != soonest[0].end:
                break
            if ends_at > time:
                soonest.append(Slot(turn, number, turn_start + self.of(begin), ends_at))
        return tuple(soonest)


# A slider plays nearly the same fight many times over, on the same times, so their caches are shared.
shared_ticks = lru_cache(maxsize=4)(Ticks)
