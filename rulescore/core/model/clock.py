"""The game's clock: its turns (Phases or rounds), and the time that each Action of a turn covers."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from math import ceil

TURN_SECONDS = {"phase": 2, "round": 3}
IMPULSES = 4  # an impulse is a quarter of a Phase
SPARE_ACTIONS_GO_TO = (0, 2, 3)  # the impulses, from 0, that take the Actions left over from an even share


@dataclass(frozen=True)
class Clock:
    """Turns of one length, numbered from 1.

    A turn's Actions are spread evenly over it or, with `impulses`, shared among its four quarters.
    """

    turn_seconds: int
    impulses: bool = False

    def start(self, turn: int) -> int:
        """The second at which a turn begins."""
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
    """Cut a turn into equal parts, and give each Action the start and end of the part that it falls in."""
    actions_by_part = [1] * actions
    if impulses:
        even_share, spare = divmod(actions, IMPULSES)
        actions_by_part = [even_share] * IMPULSES
        for impulse in SPARE_ACTIONS_GO_TO[:spare]:
            actions_by_part[impulse] += 1
    slots = []
    for part, share in enumerate(actions_by_part):
        part_length = Fraction(length, len(actions_by_part))
        slots += [(part * part_length, (part + 1) * part_length)] * share
    return tuple(slots)
