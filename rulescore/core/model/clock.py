"""The one clock: turns, and the time that each Action of a turn covers (P4, R1)."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from math import ceil

TURN_SECONDS = {"phase": 2, "round": 3}
IMPULSES = 4
SPARE_ACTIONS_GO_TO = (0, 2, 3)


@dataclass(frozen=True)
class Clock:
    turn_seconds: int
    impulses: bool = False

    def start(self, turn: int) -> int:
        return (turn - 1) * self.turn_seconds

    def turn_at(self, time: Fraction) -> int:
        """The turn under way just after `time`."""
        return time // self.turn_seconds + 1

    def turn_ending(self, time: Fraction) -> int:
        """The turn that something ending at `time` belongs to."""
        return max(1, ceil(time / self.turn_seconds))

    def slots(self, actions: int) -> tuple[tuple[Fraction, Fraction], ...]:
        """When each Action begins and ends, in seconds from the start of its turn."""
        return _slots(self.turn_seconds, self.impulses, actions)

    def ended(self, turn: int, actions: int, time: Fraction) -> int:
        """How many of a turn's Actions are over at `time`."""
        into = time - self.start(turn)
        return sum(end <= into for _, end in self.slots(actions))


@cache
def _slots(length: int, impulses: bool, actions: int) -> tuple[tuple[Fraction, Fraction], ...]:
    if impulses:
        each, spare = divmod(actions, IMPULSES)
        shares = [each + (impulse in SPARE_ACTIONS_GO_TO[:spare]) for impulse in range(IMPULSES)]
    else:
        shares = [1] * actions
    return tuple(
        (Fraction(length * part, len(shares)), Fraction(length * (part + 1), len(shares)))
        for part, share in enumerate(shares)
        for _ in range(share)
    )
