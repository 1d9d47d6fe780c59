"""A fight as an immutable value."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from .problems import Mistake
from .steps import Cost, Moment, Step, Unread
from .words import act_key, count, name_key, suggest

Allocations = tuple[tuple[int, tuple[int, ...]], ...]  # by Phase, the most that each step may take
DELETED_STEP = 0


@dataclass(frozen=True)
class Weapon:
    name: str
    capacity: int | None = None
    loaded: int | None = None  # None is full
    rate: int = 1
    feed: str = "magazine"
    reload: int | None = None
    drawn: bool | None = None  # None leaves it to the plan (B5)
    aim: tuple[tuple[int, int], ...] = ()  # Actions of aim, and their modifier


@dataclass(frozen=True)
class Combatant:
    name: str
    side: str = ""
    actions: int | None = None
    athletics: int | None = None
    running: int | None = None
    quickdraw: bool = False
    strength: int | None = None
    intelligence: int | None = None
    agility: int | None = None
    skill: int | None = None
    load: Fraction | None = None
    weapon: Weapon | None = None
    hidden: bool = False
    notes: str = ""
    extra: tuple[tuple[str, str], ...] = ()  # spreadsheet columns that we only carry
    plan: tuple[Step, ...] = ()
    allocate: Allocations = ()


@dataclass(frozen=True)
class Event:
    """`kind` is one of: mark, hide, show, down, actions, arrive, fire, drop, orders, more orders."""

    text: str
    kind: str = "mark"
    subject: str = ""  # a combatant, or a mark's label
    at: Moment = Moment()  # noqa: RUF009 (frozen)
    actions: int = 0
    steps: tuple[Step, ...] = ()
    unread: Unread | None = None


@dataclass(frozen=True)
class Scenario:
    title: str = ""
    system: str = "phases"
    clock: str = "even"
    notes: str = ""
    combatants: tuple[Combatant, ...] = ()
    events: tuple[Event, ...] = ()
    costs: tuple[Cost, ...] = ()  # this scenario's own acts and overrides
    table: tuple[Cost, ...] = ()  # the rows of the action table that it used
    now: Fraction = Fraction(0)  # how far play at the table has got
    variants: tuple[tuple[str, Scenario], ...] = ()

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(combatant.name for combatant in self.combatants)

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name_key(name): index for index, name in reversed(list(enumerate(self.names)))}

    @cached_property
    def own_costs(self) -> dict[str, Cost]:
        return {act_key(cost.name): cost for cost in self.costs}

    @cached_property
    def table_costs(self) -> dict[str, Cost]:
        return {act_key(cost.name): cost for cost in self.table}

    def position(self, name: str) -> int:
        if (index := self._positions.get(name_key(name))) is None:
            raise Mistake(f'no combatant called "{name}"', suggest(name, self.names))
        return index

    def combatant(self, name: str) -> Combatant:
        return self.combatants[self.position(name)]

    def steps_of(self, name: str, events: int | None = None) -> tuple[Step, ...]:
        """Their plan, then the orders given to them in the first `events` events (default all)."""
        combatant = self.combatant(name)
        orders = self._orders.get(combatant.name, [])
        return combatant.plan + tuple(step for index, step in orders if events is None or index < events)

    @cached_property
    def _orders(self) -> dict[str, list[tuple[int, Step]]]:
        orders: dict[str, list[tuple[int, Step]]] = {}
        for index, event in enumerate(self.events):
            orders.setdefault(event.subject, []).extend((index, step) for step in event.steps)
        return orders

    def all_steps(self) -> Iterator[Step]:
        for combatant in self.combatants:
            yield from combatant.plan
        for event in self.events:
            yield from event.steps

    def awaited_step(self, moment: Moment, events: int = 0) -> int:
        """The number of the step that a moment is tied to.

        "Their last step" counts only the orders in the first `events` events, so that a later order
        never changes what an earlier wait meant.
        """
        who = moment.who or ""
        if moment.like:
            steps = self.steps_of(who)
            for number, step in enumerate(steps, 1):
                if step.answers_to(moment.like):
                    return number
            why = f'{who} has no step "{moment.like.text}"'
            raise Mistake(why, suggest(moment.like.text, [step.text for step in steps]))
        total = len(self.steps_of(who, events if moment.step is None else None))
        number = total if moment.step is None else moment.step
        if total == 0:
            raise Mistake(
                f"{who} has no steps", f"A moment is needed here: a time such as 3 s, or a step once {who} has one."
            )
        if moment.step == DELETED_STEP:
            why = f"this names no step of {who}'s (the one it named may have been deleted)"
            raise Mistake(why, f"Give a step from 1 to {total}, or delete this too.")
        if number > total:
            why = f"{who} has no step {number}, only {count(total, 'step')}"
            raise Mistake(why, f"Give a step from 1 to {total}.")
        return number
