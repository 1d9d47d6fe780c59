"""One combatant's part of a Timeline."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from rulescore.core.model.scenario import Combatant, Weapon
from rulescore.core.model.steps import Posture
from rulescore.core.rules.acts import starts_with
from rulescore.core.rules.pose import Cover, Pose, starting_pose
from rulescore.core.rules.results.step_result import History, Span, StepResult, value_at


class Out(StrEnum):
    """How someone came out of the fight (B4, M3)."""

    DOWN = "went down"
    SURRENDERED = "surrendered"
    LEFT = "left"


class LedgerRow(NamedTuple):
    combatant: str
    turn: int
    granted: int
    spent: int
    lost: int


class Ammunition(NamedTuple):
    """A change to the gun that they last took up. Taking up the other is a change of 0."""

    at: Fraction
    change: int
    left: int | None
    gun: Weapon


class Place(NamedTuple):
    start: Fraction  # when they set off for it
    end: Fraction
    position: Fraction


class Stride(NamedTuple):
    """One Action, or one round, of movement."""

    start: Fraction
    end: Fraction
    step: int
    paid: int  # toward that step, counting this one


def granted_in(grants: Sequence[tuple[int, int]], turn: int) -> int:
    """A later grant overrules an earlier one, even one that was to begin in a later turn."""
    for first, actions in reversed(grants):
        if first <= turn:
            return actions
    return 0


@dataclass(frozen=True)
class Lane:
    who: Combatant
    steps: tuple[StepResult, ...]
    grants: tuple[tuple[int, int], ...]  # from this turn, so many Actions
    actions: History[int]  # their Combat Actions, as they are changed
    fixed: dict[int, tuple[int, ...]]  # the Phases that they allocate
    unseen: tuple[tuple[Fraction, Fraction | None], ...]
    arrived: Fraction | None
    outs: History[Out | None]
    to_hit: History[int]
    poses: History[Pose]
    places: tuple[Place, ...]
    gun: Weapon | None  # at the start
    ammunition: tuple[Ammunition, ...]
    strides: tuple[Stride, ...]

    @property
    def name(self) -> str:
        return self.who.name

    @property
    def cartridges(self) -> int | None:
        """At the start."""
        return starts_with(self.gun)

    @cached_property
    def downs(self) -> History[bool]:
        """Each time that they go down, and each time that they are back up."""
        changes: list[tuple[Fraction, bool]] = []
        for time, out in self.outs:
            if out is Out.DOWN or (changes and changes[-1][1]):
                changes.append((time, out is Out.DOWN))
        return tuple(changes)

    @property
    def down(self) -> Fraction | None:
        """When they went down, if they stay down."""
        return self.downs[-1][0] if self.downs and self.downs[-1][1] else None

    def has_arrived(self, time: Fraction | int) -> bool:
        return self.arrived is not None and self.arrived <= time

    def is_down(self, time: Fraction | int) -> bool:
        return self.out_at(time) is Out.DOWN

    def out_at(self, time: Fraction | int) -> Out | None:
        return value_at(self.outs, time, None)

    def is_fighting(self, time: Fraction | int) -> bool:
        return self.has_arrived(time) and self.out_at(time) is None

    def to_hit_at(self, time: Fraction | int) -> int:
        return value_at(self.to_hit, time, 0)

    def pose_at(self, time: Fraction | int) -> Pose:
        return value_at(self.poses, time, starting_pose(self.who))

    def posture_at(self, time: Fraction | int) -> Posture:
        return self.pose_at(time).posture

    def cover_at(self, time: Fraction | int) -> Cover | None:
        pose = self.pose_at(time)
        return Cover.DUCKED if pose.ducked else pose.cover

    def position_at(self, time: Fraction | int) -> Fraction | None:
        """In metres along the line."""
        if index := bisect_right(self.places, time, key=lambda place: place.end):
            return self.places[index - 1].position
        return self.who.position.metric if self.who.position else None

    @cached_property
    def track(self) -> History[Fraction]:
        """Their position at the start, and at each end of each stretch of movement."""
        points = [(Fraction(0), self.who.position.metric)] if self.who.position else []
        for place in self.places:
            if points:
                points.append((max(place.start, points[-1][0]), points[-1][1]))
            points.append((place.end, place.position))
        return tuple(dict.fromkeys(points))

    def granted(self, turn: int) -> int:
        return granted_in(self.grants, turn)

    def actions_at(self, time: Fraction | int) -> int:
        """What the next Phase to begin would grant them."""
        return value_at(self.actions, time, 0)

    @cached_property
    def by_turn(self) -> dict[int, list[tuple[Span, StepResult]]]:
        """What was paid in each turn, in order."""
        turns: dict[int, list[tuple[Span, StepResult]]] = {}
        for step in self.steps:
            for span in step.spans:
                turns.setdefault(span.turn, []).append((span, step))
        return {turn: sorted(paid, key=lambda pair: pair[0].first) for turn, paid in turns.items()}

    @cached_property
    def travel(self) -> History[Fraction]:
        """Metres covered in all, at the start and end of each stride."""
        time = total = Fraction(0)
        points = [(time, total)]
        so_far: dict[int, Fraction] = {}
        for stride in self.strides:
            points.append((max(stride.start, time), total))
            metres = self.steps[stride.step - 1].covered(stride.paid)
            total += metres - so_far.get(stride.step, 0)
            so_far[stride.step], time = metres, stride.end
            points.append((time, total))
        return tuple(dict.fromkeys(points))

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

    def cartridges_at(self, time: Fraction | int) -> int | None:
        index = bisect_right(self.ammunition, time, key=lambda change: change.at)
        return self.ammunition[index - 1].left if index else self.cartridges

    def gun_at(self, time: Fraction | int) -> Weapon | None:
        """The one that a shot or a reload would use."""
        index = bisect_right(self.ammunition, time, key=lambda change: change.at)
        return self.ammunition[index - 1].gun if index else self.gun
