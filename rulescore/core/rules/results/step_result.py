"""What became of one step, and of each of its shots."""

from bisect import bisect_right
from dataclasses import replace
from enum import StrEnum
from fractions import Fraction
from operator import itemgetter
from typing import NamedTuple, TypeVar

from rulescore.core.model.combatant import Weapon
from rulescore.core.model.notes import Note
from rulescore.core.model.problems import Problem
from rulescore.core.model.rolls import Roll, ShotName
from rulescore.core.model.steps import Shot, Step
from rulescore.core.rules.acts import Bill
from rulescore.core.rules.odds import Odds
from rulescore.core.rules.systems import covered

Value = TypeVar("Value")
History = tuple[tuple[Fraction, Value], ...]  # (time, value) pairs in order; each holds until the next


def value_at(history: History[Value], time: Fraction | int, before: Value) -> Value:
    """The value that holds at that time, or `before` if the history has not begun."""
    changes = bisect_right(history, time, key=itemgetter(0))
    if not changes:
        return before
    _, value = history[changes - 1]
    return value


class Status(StrEnum):
    """How a step came out."""

    DONE = "done"
    WASTED = "wasted"  # what was paid came to nothing, as when an aim's target vanishes
    STOPPED = "stopped"  # something ended it first, such as new orders
    BLOCKED = "blocked"  # it could not go on
    SKIPPED = "skipped"  # it was an order to a side that they were not on at the time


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
    """One shot, or one burst, that went off."""

    at: Fraction
    shooter: str
    step: int
    number: int  # within its step, from 1
    target: str
    aim: int | None  # the Actions of it that counted; None in Rounds
    moving: bool
    burst: bool
    gun: Weapon | None
    range: Fraction | None  # in metres
    odds: Odds | None
    lacking: Problem | None  # why it has no odds
    result: Roll | None  # as the GM recorded it
    target_down: bool  # before the shot
    flags: tuple[Note, ...]  # the notes that concern this one shot
    after_events: int  # how many of that instant's events came before it

    @property
    def name(self) -> ShotName:
        return ShotName(self.shooter, self.step, self.number)

    @property
    def needs_roll(self) -> bool:
        return self.result is None and not self.target_down


class StepResult(NamedTuple):
    """What became of one step. Costs are in the system's units: Actions, or rounds."""

    combatant: str
    step: int  # its number, from 1
    source: Step  # as it was written
    status: Status
    cost: int
    spent: int
    given: Fraction | None  # when it entered the plan
    rank: int  # below 0 for an urgent order: a lower rank goes first
    start: Fraction | None
    closed: Fraction | None  # when it got its status, if there was such a moment
    phase: int | None  # the Phase, or round, in which it ended
    after_events: int  # how many of that instant's events came before it closed
    moment: Fraction | None  # the time until which a wait or a standing order lasts, if known
    spans: tuple[Span, ...]  # when it was paid
    aims: History[int]  # the aim that would count
    revisions: History[Shot]  # its shot, as events changed it while it was under way
    shots: tuple[Fired, ...]
    quarry: str | None  # whom its move was headed toward, or away from, if it could change a range
    reached: str | None  # whom its move came level with
    loaded: int  # the cartridges that it put in
    bill: Bill
    uses: frozenset[str]  # "hands", "legs"
    why: Note | None  # why it was not done
    behind: bool  # whether it was given up or blocked only because an earlier step was
    notes: tuple[Note, ...]  # what the GM should be told about it
    reasons: tuple[Note, ...]  # more of its working, such as why it shared a round
    refused: tuple[tuple[int, Note], ...]  # (turn, why it was refused an Action or the round)

    @property
    def text(self) -> str:
        return self.source.text

    @property
    def target(self) -> str | None:
        """Whom it is aimed at. For a standing order, that is the last one fired at."""
        if self.shots:
            return self.shots[-1].target
        return self.source.target

    @property
    def standing_order(self) -> bool:
        """Whether it is an order to keep firing."""
        return isinstance(self.source.act, Shot) and self.source.act.keep_firing

    @property
    def waiting(self) -> bool:
        """Whether it is a wait that has begun, and that only a roll or a word from the GM can end."""
        awaited = self.source.moment
        under_way = self.start is not None and self.closed is None
        return under_way and not self.standing_order and awaited is not None and awaited.may_yet_come

    @property
    def open_ended(self) -> bool:
        """Whether it has no cost to count toward, so that `cost` is only what was paid."""
        unreached = self.source.move is not None and self.source.move.open_ended and self.reached is None
        return self.standing_order or unreached

    @property
    def end(self) -> Fraction | None:
        """When it was done or wasted. None if it was stopped or blocked."""
        if self.status in (Status.DONE, Status.WASTED):
            return self.closed
        return None

    @property
    def aim(self) -> int | None:
        """The Actions of aim that counted for its last shot."""
        return self.shots[-1].aim if self.shots else None

    @property
    def hit_chance(self) -> float | None:
        """Its last shot's chance to hit, in percent."""
        if self.shots and self.shots[-1].odds:
            return self.shots[-1].odds.chance
        return None

    @property
    def ends_with_a_shot(self) -> bool:
        return self.status is Status.DONE and bool(self.shots) and self.shots[-1].at == self.closed

    @property
    def bore_fruit(self) -> bool:
        """Whether it achieved anything, even if unfinished: a shot fired, a cartridge loaded, or some movement."""
        if self.shots or self.loaded:
            return True
        # A move counts once its change of posture is paid for or, if it needs none, after its first Action.
        rising = self.bill.rising
        return self.source.move is not None and (
            self.spent > bisect_right(rising, self.spent) or self.spent in rising[-1:]
        )

    def aim_at(self, time: Fraction | int) -> int:
        """The aim that would count if they fired then."""
        return value_at(self.aims, time, 0)

    def source_at(self, time: Fraction | int) -> Step:
        """The step, with the figures that it has by then. Its text stays as it was written."""
        return replace(self.source, act=value_at(self.revisions, time, self.source.act))

    def covered(self, paid: int) -> Fraction:
        """Metres moved after `paid` Actions or rounds."""
        return covered(self.bill, paid)

    def paid_in(self, turn: int) -> int:
        return sum(span.size for span in self.spans if span.turn == turn)

    def paid_before(self, turn: int) -> int:
        return sum(span.size for span in self.spans if span.turn < turn)

    @property
    def began(self) -> Fraction | None:
        """Its start or, if it took no time, its end."""
        return self.closed if self.start is None else self.start

    def over_by(self, time: Fraction | int) -> bool:
        return self.closed is not None and self.closed <= time
