"""What became of one step, and of each of its shots."""

from bisect import bisect_right
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple, TypeVar

from rulescore.core.model.notes import Note
from rulescore.core.model.problems import Problem
from rulescore.core.model.scenario import Roll, ShotName, Weapon
from rulescore.core.model.steps import Shot, Step
from rulescore.core.rules.acts import Bill
from rulescore.core.rules.odds import Odds
from rulescore.core.rules.systems import covered

Value = TypeVar("Value")
History = tuple[tuple[Fraction, Value], ...]  # each value, from the time beside it


def value_at(history: History[Value], time: Fraction | int, before: Value) -> Value:
    index = bisect_right(history, time, key=lambda change: change[0])
    return history[index - 1][1] if index else before


class Status(StrEnum):
    DONE = "done"
    WASTED = "wasted"
    STOPPED = "stopped"
    BLOCKED = "blocked"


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
    at: Fraction
    shooter: str
    step: int
    number: int  # within its step, from 1
    target: str
    aim: int | None
    moving: bool
    burst: bool
    gun: Weapon | None
    range: Fraction | None  # in metres
    odds: Odds | None
    lacking: Problem | None  # why it has no odds
    result: Roll | None
    target_down: bool  # before the shot
    flags: tuple[Note, ...]
    after_events: int  # how many of that instant's events came before it

    @property
    def name(self) -> ShotName:
        return ShotName(self.shooter, self.step, self.number)

    @property
    def needs_roll(self) -> bool:
        return self.result is None and not self.target_down


class StepResult(NamedTuple):
    combatant: str
    step: int
    source: Step
    status: Status
    cost: int
    spent: int
    given: Fraction | None  # when it entered the plan
    start: Fraction | None
    closed: Fraction | None  # when it got its status, if there was such a moment
    phase: int | None  # the Phase, or round, in which it ended
    after_events: int  # how many of that instant's events came before it closed
    moment: Fraction | None  # what a wait waited for
    spans: tuple[Span, ...]
    aims: History[int]  # the aim that would count
    shots: tuple[Fired, ...]
    quarry: str | None  # whom its move was headed toward, or away from, if it could change a range
    reached: str | None  # whom its move came level with
    loaded: int  # the cartridges that it put in
    bill: Bill
    uses: frozenset[str]
    why: Note | None  # why it was not done
    behind: bool  # whether it only fell with an earlier step
    notes: tuple[Note, ...]
    reasons: tuple[Note, ...]  # more of its working, such as why it shared a round
    refused: tuple[tuple[int, Note], ...]  # why it did not get into a turn

    @property
    def text(self) -> str:
        return self.source.text

    @property
    def target(self) -> str | None:
        """For a standing order, the last one fired at."""
        return self.shots[-1].target if self.shots else self.source.target

    @property
    def standing_order(self) -> bool:
        return isinstance(self.source.act, Shot) and self.source.act.keep_firing

    @property
    def open_ended(self) -> bool:
        """Whether it has no cost to count toward, so that `cost` is only what was paid."""
        unreached = self.source.move is not None and self.source.move.open_ended and self.reached is None
        return self.standing_order or unreached

    @property
    def end(self) -> Fraction | None:
        return self.closed if self.status in (Status.DONE, Status.WASTED) else None

    @property
    def aim(self) -> int | None:
        return self.shots[-1].aim if self.shots else None

    @property
    def hit_chance(self) -> float | None:
        return self.shots[-1].odds.chance if self.shots and self.shots[-1].odds else None

    @property
    def ends_with_a_shot(self) -> bool:
        return self.status is Status.DONE and bool(self.shots) and self.shots[-1].at == self.closed

    @property
    def bore_fruit(self) -> bool:
        """Whether what was paid left something behind, even if the step was not done."""
        return bool(
            self.shots or self.loaded or (self.spent and self.spent >= self.bill.rise_cost and self.source.move)
        )

    def aim_at(self, time: Fraction | int) -> int:
        """The aim that would count if they fired then."""
        return value_at(self.aims, time, 0)

    def covered(self, paid: int) -> Fraction:
        """Metres moved after `paid` Actions or rounds."""
        return covered(self.bill, paid)

    def paid_in(self, turn: int) -> int:
        return sum(span.size for span in self.spans if span.turn == turn)

    def paid_before(self, turn: int) -> int:
        return sum(span.size for span in self.spans if span.turn < turn)

    def over_by(self, time: Fraction | int) -> bool:
        return self.closed is not None and self.closed <= time
