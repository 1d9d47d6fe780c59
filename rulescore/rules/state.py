"""The working state of one run. It never leaves `simulate`. Times here are whole ticks."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple

from .acts import Pricing
from .notes import Note, ruling
from .odds import Odds
from .scenario import Combatant
from .steps import Shot, Step


class Slot(NamedTuple):
    """One Action, or one round."""

    turn: int
    number: int
    begin: int
    end: int


@dataclass(slots=True, eq=False)
class Attack:
    at: int
    aim: int | None
    moving: bool
    odds: Odds | None = None
    flags: tuple[Note, ...] = ()  # those of the step's notes that belong to this attack


@dataclass(slots=True, eq=False)
class Task:
    """A step being paid for."""

    owner: Fighter
    number: int
    step: Step
    pricing: Pricing
    uses: frozenset[str]
    cost: int
    target: Fighter | None = None
    given: int | None = None  # when it entered the plan; None for orders yet to come
    start: int | None = None
    closed: int | None = None
    status: str | None = None
    paid: int = 0
    aim: int = 0
    moving_since: int | None = None  # when it became a moving shot
    to_load: int = 0
    moment: int | None = None  # what a wait waits for, once that is known
    awaits: Task | None = None
    runs: list[list[int]] = field(default_factory=list)  # turn, first Action, last Action, begin, end
    attacks: list[Attack] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    working: list[Note] = field(default_factory=list)
    refused: dict[int, Note] = field(default_factory=dict)  # by allocated turn

    def pay(self, slot: Slot) -> None:
        begin = max(slot.begin, self.owner.interrupted)
        if self.start is None:
            self.start = begin
        self.paid += 1
        if self.runs and (run := self.runs[-1])[0] == slot.turn and run[2] == slot.number - 1:
            run[2], run[4] = slot.number, slot.end
        else:
            self.runs.append([slot.turn, slot.number, slot.number, begin, slot.end])

    def paid_in(self, turn: int) -> int:
        return sum(last - first + 1 for when, first, last, _, _ in self.runs if when == turn)

    def may_use(self, slot: Slot) -> bool:
        """B1: only what begins at or after the moment waited for, or the order."""
        return slot.begin >= self.owner.free_from and slot.begin >= (self.given or 0)

    def note(self, note: Note) -> None:
        if note not in self.notes:
            self.notes.append(note)


@dataclass(slots=True, eq=False)
class Fighter:
    who: Combatant
    actions: int
    allocation: dict[int, tuple[int, ...]]
    drawn: bool
    cartridges: int | None
    grants: list[tuple[int, int]] = field(default_factory=list)  # from this turn, so many Actions
    sight: list[tuple[int, bool]] = field(default_factory=list)
    ammunition: list[tuple[int, int, int]] = field(default_factory=list)  # time, change, left
    tasks: list[Task] = field(default_factory=list)
    queue: deque[Task] = field(default_factory=deque)  # the unfinished ones, in order
    moves: list[Task] = field(default_factory=list)  # the part-paid ones that move
    aiming: Task | None = None
    upcoming: list[Slot] | None = None  # what the agenda holds for them; None while they idle
    arrived: int | None = None
    down: int | None = None
    free_from: int = 0
    interrupted: int = 0
    moved_until: int | None = None

    def granted(self, turn: int) -> int:
        return next((actions for first, actions in reversed(self.grants) if first <= turn), 0)

    def in_sight_at(self, time: int) -> bool:
        return next((seen for since, seen in reversed(self.sight) if since <= time), False)

    def in_sight_since(self, time: int) -> bool:
        return bool(self.sight) and self.sight[-1][1] and self.sight[-1][0] <= time

    def load(self, time: int, change: int) -> None:
        if self.cartridges is not None and change:
            self.cartridges += change
            self.ammunition.append((time, change, self.cartridges))

    def cannot_fire(self, step: Step) -> Note | None:
        """B5: a weapon must be drawn and loaded."""
        weapon = self.who.weapon
        if weapon is None or not isinstance(step.act, Shot) or step.act.physical:
            return None
        if not self.drawn:
            return ruling("B5", f'The {weapon.name} is not drawn. Add "draw" before this step.')
        if self.cartridges == 0:
            return ruling("B5", f'The {weapon.name} is empty. Add "reload" before this step.')
        return None
