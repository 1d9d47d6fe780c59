"""One combatant's part of a Timeline."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from rulescore.core.model.combatant import Combatant, Weapon
from rulescore.core.model.steps import Posture, StepKind
from rulescore.core.rules.acts import starts_with
from rulescore.core.rules.pose import Cover, Pose, starting_pose
from rulescore.core.rules.results.step_result import History, Span, StepResult, value_at


class Out(StrEnum):
    """How someone came out of the fight (B4, M3)."""

    DOWN = "went down"
    SURRENDERED = "surrendered"
    LEFT = "left"


class LedgerRow(NamedTuple):
    """What became of one combatant's Actions in one turn."""

    combatant: str
    turn: int
    granted: int
    spent: int
    lost: int


class Ammunition(NamedTuple):
    """A change in the cartridges of the gun that they last took up. Taking up their other gun is a change of 0."""

    at: Fraction
    change: int
    left: int | None
    gun: Weapon | None
    slot: int  # its index in `who.guns`, which tells two of one model apart


class Place(NamedTuple):
    """A position that they came to."""

    start: Fraction  # when they set off for it
    end: Fraction  # when they got there
    position: Fraction  # in metres along the line


class Stride(NamedTuple):
    """One Action, or one round, of movement."""

    start: Fraction
    end: Fraction
    step: int
    paid: int  # toward that step, counting this one


def granted_in(grants: Sequence[tuple[int, int]], turn: int) -> int:
    """The Actions for that turn, given each grant's first turn and Actions, in the order that they were made.

    A later grant overrules an earlier one, even one that was to begin in a later turn.
    """
    for first, actions in reversed(grants):
        if first <= turn:
            return actions
    return 0


def _during(spells: Sequence[tuple[Fraction, Fraction | None]], time: Fraction | int) -> bool:
    return any(start <= time and (end is None or time < end) for start, end in spells)


@dataclass(frozen=True)
class Lane:
    """All that one combatant did, and all that became of them. It is named for their row of the chart."""

    who: Combatant
    steps: tuple[StepResult, ...]
    grants: tuple[tuple[int, int], ...]  # each is (first turn, Actions per turn from then on)
    actions: History[int]  # their Combat Actions, as they are changed
    fixed: dict[int, tuple[int, ...]]  # the Phases that they share out by hand, with the Actions for each step
    unseen: tuple[tuple[Fraction, Fraction | None], ...]  # from when to when they are out of sight; None is for good
    arrived: Fraction | None  # None if they never do
    outs: History[Out | None]  # each time that they go out of the fight; a value of None means that they return
    to_hit: History[int]  # the GM's modifier on their shots
    poses: History[Pose]
    places: tuple[Place, ...]
    gun: Weapon | None  # at the start
    first_slot: int  # that gun's index in `who.guns`
    ammunition: tuple[Ammunition, ...]
    strides: tuple[Stride, ...]

    @property
    def name(self) -> str:
        return self.who.name

    @property
    def cartridges(self) -> int | None:
        """Those in their gun at the start, or None where they are not counted."""
        return starts_with(self.gun)

    @property
    def down(self) -> Fraction | None:
        """When they went down, if they stay down."""
        if not self.outs:
            return None
        time, out = self.outs[-1]
        return time if out is Out.DOWN else None

    def has_arrived(self, time: Fraction | int) -> bool:
        return self.arrived is not None and self.arrived <= time

    def is_down(self, time: Fraction | int) -> bool:
        return self.out_at(time) is Out.DOWN

    def out_at(self, time: Fraction | int) -> Out | None:
        return value_at(self.outs, time, None)

    def is_fighting(self, time: Fraction | int) -> bool:
        return self.has_arrived(time) and self.out_at(time) is None

    def to_hit_at(self, time: Fraction | int) -> int:
        return value_at(self.to_hit, time, self.who.to_hit)

    def pose_at(self, time: Fraction | int) -> Pose:
        return value_at(self.poses, time, starting_pose(self.who))

    def posture_at(self, time: Fraction | int) -> Posture:
        return self.pose_at(time).posture

    def cover_at(self, time: Fraction | int) -> Cover | None:
        pose = self.pose_at(time)
        if pose.ducked:
            return Cover.DUCKED
        return pose.cover

    def position_at(self, time: Fraction | int) -> Fraction | None:
        """In metres along the line."""
        if index := bisect_right(self.places, time, key=lambda place: place.end):
            return self.places[index - 1].position
        if self.who.position is None:
            return None
        return self.who.position.metric

    @cached_property
    def track(self) -> History[Fraction]:
        """Their position at the start, and at each end of each stretch of movement."""
        points = []
        if self.who.position:
            points.append((Fraction(0), self.who.position.metric))
        for place in self.places:
            if points:
                time, position = points[-1]
                points.append((max(place.start, time), position))
            points.append((place.end, place.position))
        return tuple(dict.fromkeys(points))  # without repeats, in order

    def granted(self, turn: int) -> int:
        """The Actions that they have in that turn."""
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
        for paid in turns.values():
            paid.sort(key=lambda span_and_step: span_and_step[0].first)
        return turns

    @cached_property
    def travel(self) -> History[Fraction]:
        """Metres covered in all, at the start and end of each stride."""
        time = total = Fraction(0)
        points = [(time, total)]
        so_far: dict[int, Fraction] = {}  # by step
        for stride in self.strides:
            points.append((max(stride.start, time), total))
            metres = self.steps[stride.step - 1].covered(stride.paid)
            total += metres - so_far.get(stride.step, 0)
            so_far[stride.step] = metres
            time = stride.end
            points.append((time, total))
        return tuple(dict.fromkeys(points))  # without repeats, in order

    def row(self, turn: int) -> LedgerRow:
        """Their row of the ledger for that turn."""
        # Steps that share a round share its one action, so spans that start on the same one count once.
        sizes = {span.first: span.size for span, _ in self.by_turn.get(turn, ())}
        spent = sum(sizes.values())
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

    @cached_property
    def waits(self) -> list[tuple[Fraction, Fraction | None]]:
        """From when to when each of their waits lasts. None is for good."""
        waits = (step for step in self.steps if step.source.kind is StepKind.WAIT)
        return [(step.start, step.closed) for step in waits if step.start is not None]

    def is_waiting(self, time: Fraction | int) -> bool:
        return _during(self.waits, time)

    def in_sight(self, time: Fraction | int) -> bool:
        return not _during(self.unseen, time)

    def ammunition_at(self, time: Fraction | int) -> Ammunition:
        """The latest change by then or, before the first, how they started."""
        if index := bisect_right(self.ammunition, time, key=lambda change: change.at):
            return self.ammunition[index - 1]
        return Ammunition(Fraction(0), 0, self.cartridges, self.gun, self.first_slot)

    def cartridges_at(self, time: Fraction | int) -> int | None:
        return self.ammunition_at(time).left

    def gun_at(self, time: Fraction | int) -> Weapon | None:
        """The one that a shot or a reload would use."""
        return self.ammunition_at(time).gun
